"""Pictures as vectors, from a frozen network."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import joblib
import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.image._pictures import (
    Picture,
    as_pictures_or_blanks,
    load_picture,
    require_file,
)
from skfilm.image._siglip import load_siglip
from skfilm.image._weights import KERAS_SIZES, Backbone, check_size, find_weights
from skfilm.pretrained._network import check_precision
from skfilm.pretrained._sharing import SharedParameterMixin
from skfilm.pretrained._vector_cache import cached_vectors
from skfilm.table._column_step import ColumnStep


class ImageEmbedder(SharedParameterMixin, ClassNamePrefixFeaturesOutMixin, ColumnStep):
    """Represent a picture, such as a film's poster, by a network's vector.

    X is one column of paths, PIL images or arrays. A blank cell gives zeros. Vectors
    are remembered by the picture's content, so cross-validation embeds each picture
    once, and a changed file anew. A fitted embedder holds the weights.

    Parameters
    ----------
    backbone : str, path or keras.Model, default="siglip"
        SigLIP, which learnt from captioned pictures and gives vectors of unit length,
        or any backbone of :class:`ImageFineTuner`. Those load TensorFlow. ``"simple"``
        is untrained here: it needs no download, and sees little more than colour and
        texture.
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
    precision : {"int8", "float32"}, default="int8"
        For SigLIP, ``"float32"`` gives the published vectors, and ``"int8"`` nearly the
        same ones in 0.6 of the time. Other backbones run in float32.
    memory : str, path or joblib.Memory, optional
        A folder in which to keep the vectors, for other processes and later runs.
        Without one, each process remembers its latest.
    random_state : int or RandomState, default=0
        Seeds the weights of ``"simple"``.
    verbose : bool, default=False
        Show the progress of embedding. A download always shows its own.

    Attributes
    ----------
    model_ : object
        The network; for all but SigLIP, a ``keras.Model`` from RGB values to vectors.
        Embedders share it: don't change it.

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
        backbone: Backbone = "siglip",
        *,
        image_size: int | None = None,
        style_blocks: int = 0,
        second_view: bool = False,
        precision: str = "int8",
        memory: str | os.PathLike[str] | joblib.Memory | None = None,
        random_state: int | np.random.RandomState | None = 0,
        verbose: bool = False,
    ) -> None:
        self.backbone = backbone
        self.image_size = image_size
        self.style_blocks = style_blocks
        self.second_view = second_view
        self.precision = precision
        self.memory = memory
        self.random_state = random_state
        self.verbose = verbose

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Load or download the network. Nothing is learnt from the pictures."""
        for picture in as_pictures_or_blanks(X):
            if isinstance(picture, Path):
                require_file(picture)
        self._note_column(X)
        self._second_view = bool(self.second_view)
        check_size(self.image_size)
        check_precision(self.precision)
        weights = find_weights(self.backbone, ["siglip", *KERAS_SIZES])
        self._network: Any
        if weights and weights.architecture == "siglip":
            self._network = load_siglip(weights, self.image_size, self.precision)
        else:
            from skfilm.image._keras_encoder import load_keras  # It loads TensorFlow.

            self._network = load_keras(
                weights or self.backbone,
                self.image_size,
                self.style_blocks,
                self.random_state,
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

        def embed(new: list[str]) -> Iterator[np.ndarray]:
            return self._network.embed([picture_of[k] for k in new], self._second_view)

        return cached_vectors(
            keys,
            embed,
            width=self._network.width,
            fingerprint=f"{self._network.fingerprint}{self._second_view}",
            memory=self.memory,
            progress={"unit": "picture", "disable": not self.verbose},
        )

    @property
    def model_(self) -> Any:
        check_is_fitted(self)
        return self._network.model

    @property
    def _n_features_out(self) -> int:
        return self._network.width


def _content_key(picture: Picture) -> str:
    if isinstance(picture, Path):
        with require_file(picture).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    image = load_picture(picture)
    return f"{image.size}{hashlib.sha256(image.tobytes()).hexdigest()}"
