"""SigLIP's picture tower, for ``ImageEmbedder``."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skfilm._cache import loaded_once
from skfilm.image._pictures import Picture
from skfilm.image._views import plain_views
from skfilm.image._weights import Weights
from skfilm.pretrained._architectures import read_weights, siglip_config, siglip_vision
from skfilm.pretrained._network import Network, on_every_core


@dataclass(frozen=True)
class SiglipEncoder:
    """The network, the side of the pictures that it takes, and its vectors' width."""

    model: Network
    size: int
    width: int

    @property
    def fingerprint(self) -> str:
        """A hash of all that a vector depends on, apart from its picture."""
        return self.model.fingerprint

    def embed(
        self, pictures: Sequence[Picture], second_view: bool
    ) -> Iterator[np.ndarray]:
        """Yield each picture's vector, of unit length."""

        def embed_one(picture: Picture) -> np.ndarray:
            vector = np.zeros(self.width, dtype=np.float32)
            for view in plain_views(picture, (self.size, self.size), second_view):
                vector += self.model.run(pixels=view.transpose(2, 0, 1) / 127.5 - 1)[0]
            return vector / np.linalg.norm(vector)

        return on_every_core(embed_one, pictures)


def load_siglip(weights: Weights, size: int | None, precision: str) -> SiglipEncoder:
    """Return the encoder, which is built once for all the folds of a search."""
    config = siglip_config(weights.config, "vision")
    return _build(weights.file, json.dumps(config), size, precision)


@loaded_once
def _build(
    file: Path, settings: str, size: int | None, precision: str
) -> SiglipEncoder:
    config = json.loads(settings)
    size = size or config["image_size"]
    model = siglip_vision(config, read_weights(file, "vision_model."), size)
    return SiglipEncoder(Network(model, precision), size, config["hidden_size"])
