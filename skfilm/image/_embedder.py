"""Pictures as vectors, from a frozen network."""

import hashlib
import os
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import joblib
import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from skfilm.image._backbones import FILES, Backbone, build_backbone, find_weights
from skfilm.image._pictures import (
    Picture,
    as_pictures_or_blanks,
    load_picture,
    require_file,
)
from skfilm.image._views import PICTURES_PER_PASS, plain_views
from skfilm.neural._backend import keras, tf
from skfilm.neural._storage import pack, unpack
from skfilm.neural._training import prediction_function
from skfilm.pretrained._sharing import SharedParameterMixin
from skfilm.pretrained._vector_cache import open_cache
from skfilm.table._column_step import ColumnStep


class ImageEmbedder(SharedParameterMixin, ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Represent a picture, such as a film's poster, by a network's vector.

    X is one column of paths, PIL images or arrays. A blank cell gives zeros. Vectors
    are remembered by the picture's content, so cross-validation embeds each picture
    once, and a changed file anew. A fitted embedder holds the weights.

    Parameters
    ----------
    backbone : str, path or keras.Model, default="dinov2"
        As for :class:`ImageFineTuner`. ``"simple"`` is untrained here: it needs no
        download, and sees little more than colour and texture.
    image_size : int, optional
        The side of the square that pictures are stretched to; by default the
        backbone's own.
    style_blocks : int, default=0
        DINOv2's vector is its last class token and mean patch. With 1 or more, it is
        these and the spread of the patches, from that many of the last blocks: a wider
        vector, which says more of a picture's style. Other backbones ignore it.
    second_view : bool, default=False
        Whether to average with the vector of the picture's central square, mirrored.
        It takes twice as long.
    memory : str, path or joblib.Memory, optional
        A folder in which to keep the vectors, for other processes and later runs.
        Without one, each process remembers its latest.
    random_state : int or RandomState, default=0
        Seeds the weights of ``"simple"``.
    verbose : bool, default=False
        Whether to show progress bars.

    Attributes
    ----------
    model_ : keras.Model
        The network, from RGB values to vectors. Embedders share it: don't change it.

    Examples
    --------
    >>> from PIL import Image
    >>> from skfilm import ImageEmbedder
    >>> posters = [Image.new("RGB", (27, 40), "crimson"), None]
    >>> ImageEmbedder("simple").fit_transform(posters).any(axis=1).tolist()
    [True, False]
    """

    _shared = "backbone"

    def __init__(
        self,
        backbone: Backbone = "dinov2",
        *,
        image_size: int | None = None,
        style_blocks: int = 0,
        second_view: bool = False,
        memory: str | os.PathLike[str] | joblib.Memory | None = None,
        random_state: int | np.random.RandomState | None = 0,
        verbose: bool = False,
    ) -> None:
        self.backbone = backbone
        self.image_size = image_size
        self.style_blocks = style_blocks
        self.second_view = second_view
        self.memory = memory
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> Self:
        """Load or download the network. Nothing is learnt from the pictures."""
        for picture in as_pictures_or_blanks(X):
            if isinstance(picture, Path):
                require_file(picture)
        self._note_column(X)
        self._second_view = bool(self.second_view)
        if folder := find_weights(self.backbone, self.verbose):
            version = tuple((folder / name).stat().st_mtime_ns for name in FILES)
            self._network = _pretrained(
                folder, version, self.image_size, self.style_blocks
            )
        else:
            seed = check_random_state(self.random_state).randint(2**31)
            self._network = _Network(
                build_backbone(self.backbone, self.image_size, seed)
            )
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return one float32 vector a picture."""
        check_is_fitted(self)
        pictures = as_pictures_or_blanks(X)
        keys = [
            "" if picture is None else _content_key(picture) for picture in pictures
        ]
        picture_of = dict(zip(keys, pictures, strict=True))

        def embed(new: list[str]) -> Iterator[tuple[list[str], np.ndarray]]:
            for start in range(0, len(new), PICTURES_PER_PASS):
                group = new[start : start + PICTURES_PER_PASS]
                batch = [picture_of[key] for key in group]
                yield group, self._network.embed(batch, self._second_view)

        fingerprint = f"{self._network.fingerprint}{self._second_view}"
        progress = {"unit": "picture", "disable": not self.verbose}
        with open_cache(fingerprint, self.memory) as cache:
            return cache.vectors(keys, self._n_features_out, embed, progress)

    @property
    def model_(self) -> keras.Model:
        return self._network.model

    @property
    def _n_features_out(self) -> int:
        return self.model_.output_shape[1]


class _Network:
    """A model, its traced graph, and a fingerprint that tells it from other models."""

    def __init__(self, model: keras.Model, settings: Any = None) -> None:
        self.model = model
        if settings is None:
            # Layers get new names in each copy, so we ask what the model does instead.
            probe = np.random.default_rng(0).integers(256, size=(32, 32, 3))
            settings = self.embed([probe])
        self.fingerprint = joblib.hash(
            [model.get_weights(), model.input_shape, settings]
        )

    def embed(self, pictures: list[Any], second_view: bool = False) -> np.ndarray:
        shape = self.model.input_shape[1:3]
        views = zip(
            *(plain_views(picture, shape, second_view) for picture in pictures),
            strict=True,
        )
        return np.mean([self._graph(tf.stack(view)) for view in views], axis=0)

    @cached_property
    def _graph(self) -> Any:
        return prediction_function(self.model)

    def __getstate__(self) -> tuple[Any, str]:
        return pack(self.model), self.fingerprint

    def __setstate__(self, state: tuple[Any, str]) -> None:
        self.model, self.fingerprint = unpack(state[0]), state[1]


@lru_cache(maxsize=2)
def _pretrained(
    folder: Path, version: tuple[int, ...], size: int | None, style_blocks: int
) -> _Network:
    """Load a folder once for all folds, and again only if its ``version`` changes."""
    model = build_backbone(folder, size, seed=0, style_blocks=style_blocks)
    return _Network(model, [(folder / "config.json").read_bytes(), model.output_shape])


def _content_key(picture: Picture) -> str:
    if isinstance(picture, Path):
        with require_file(picture).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    image = load_picture(picture)
    return f"{image.size}{hashlib.sha256(image.tobytes()).hexdigest()}"
