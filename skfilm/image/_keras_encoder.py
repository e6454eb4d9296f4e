"""A frozen Keras backbone, for ``ImageEmbedder``."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from sklearn.utils import check_random_state

from skfilm._cache import loaded_once
from skfilm.image._backbones import build_backbone
from skfilm.image._pictures import Picture
from skfilm.image._views import PICTURES_PER_PASS, plain_views
from skfilm.image._weights import Weights
from skfilm.neural._backend import keras, tf
from skfilm.neural._storage import pack, unpack
from skfilm.neural._training import prediction_function


class KerasEncoder:
    """A model, its traced graph, and a fingerprint that tells it from other models."""

    def __init__(self, model: keras.Model, settings: Any = None) -> None:
        self.model = model
        if settings is None:
            # Layers get new names in each copy, so we ask what the model does instead.
            probe = np.random.default_rng(0).integers(256, size=(32, 32, 3))
            settings = next(self.embed([probe], second_view=False))
        self.fingerprint = joblib.hash(
            [model.get_weights(), model.input_shape, settings]
        )

    @property
    def width(self) -> int:
        """The number of dimensions of a vector."""
        return self.model.output_shape[1]

    def embed(
        self, pictures: Sequence[Picture], second_view: bool
    ) -> Iterator[np.ndarray]:
        """Yield each picture's vector."""
        shape = self.model.input_shape[1:3]
        for start in range(0, len(pictures), PICTURES_PER_PASS):
            group = pictures[start : start + PICTURES_PER_PASS]
            views = zip(
                *(plain_views(picture, shape, second_view) for picture in group),
                strict=True,
            )
            yield from np.mean([self._graph(tf.stack(view)) for view in views], axis=0)

    @cached_property
    def _graph(self) -> Any:
        return prediction_function(self.model)

    def __getstate__(self) -> tuple[Any, str]:
        return pack(self.model), self.fingerprint

    def __setstate__(self, state: tuple[Any, str]) -> None:
        self.model, self.fingerprint = unpack(state[0]), state[1]


def load_keras(
    source: Any, size: int | None, style_blocks: int, random_state: Any
) -> KerasEncoder:
    """Return the encoder of pretrained ``Weights``, a Keras model or ``"simple"``."""
    if isinstance(source, Weights):
        return _pretrained(source.file.parent, size, style_blocks)
    seed = check_random_state(random_state).randint(2**31)
    return KerasEncoder(build_backbone(source, size, seed))


@loaded_once
def _pretrained(folder: Path, size: int | None, style_blocks: int) -> KerasEncoder:
    model = build_backbone(folder, size, seed=0, style_blocks=style_blocks)
    settings = [(folder / "config.json").read_bytes(), model.output_shape]
    return KerasEncoder(model, settings)
