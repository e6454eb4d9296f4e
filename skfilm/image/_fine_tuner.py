"""A picture classifier: a pretrained network, partly frozen, under a new head."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm.image._backbones import Backbone, build_backbone
from skfilm.image._blocks import split_frozen
from skfilm.image._pictures import as_pictures
from skfilm.image._views import FrozenViews, plain_views
from skfilm.neural._backend import keras, tf
from skfilm.neural._dense import HiddenLayers
from skfilm.neural._targets import KerasClassifierBase
from skfilm.neural._training import prediction_function
from skfilm.pretrained._sharing import SharedParameterMixin
from skfilm.table._validation import TableInputMixin


@dataclass(eq=False, repr=False)
class ImageFineTuner(
    SharedParameterMixin, TableInputMixin, HiddenLayers, KerasClassifierBase
):
    """Classify pictures by training a new head and the last layers of a network.

    X is paths, PIL images or arrays, of any sizes; y is labels, or an indicator matrix.
    Files are read a batch at a time. The frozen layers run once for each of a few
    views of a picture, not once an epoch. The head and the training take the further
    parameters of :class:`KerasDenseClassifier`.

    Parameters
    ----------
    backbone : str, path or keras.Model, default="resnet50"
        ``"vgg16"``, ``"resnet50"``, ``"inception_v3"`` or ``"dinov2"``, which need the
        ``pretrained`` extra; other weights for one of them, as a folder or a name on
        huggingface.co; ``"simple"``, three convolutions trained from scratch; or your
        own model, which is copied, and is given RGB values from 0 to 255.
    frozen : float, default=0.83
        The share of the backbone's layers with weights that is held fixed, from the
        first on, and then to the end of their block. ``"simple"`` ignores it. Batch
        normalisation is fixed throughout the four pretrained networks.
    epochs : int, default=10
        The most passes over the pictures.
    hidden_layer_sizes : sequence of int, default=(512, 256)
        The widths of the head's dense layers.
    dropout : float, default=0.5
        The share of each of them that is dropped in training.
    optimizer : str or keras.optimizers.Optimizer, default="adam"
        A Keras name, or an optimiser to copy.
    learning_rate : float, default=0.0003
        The learning rate of an optimiser given by name.
    momentum : float, default=0.9
        The momentum of ``"sgd"``.
    flip : bool, default=True
        Whether every other view is mirrored.
    zoom : float, default=0.2
        The largest share of its width and height that a view's random crop removes.
    n_views : int or None, default=2
        The views of each picture, from which each epoch draws one. The first is the
        whole picture. With None, or with no frozen layer, each epoch makes a new one.
    cache_size : float, default=1024
        The megabytes kept of the frozen layers' output. What does not fit is computed
        again each epoch, with the same result.
    image_size : int, optional
        The side of the square that pictures are stretched to; by default the
        backbone's own. A Keras model with a fixed input shape keeps it.

    Attributes
    ----------
    classes_ : ndarray
        The classes, or the column numbers of a multi-label target.
    history_ : dict of lists
        ``loss``, and ``val_loss`` if pictures were held out, for each epoch.
    model_ : keras.Model
        The whole network, from RGB values to probabilities. Its two inner models are
        named ``"frozen"`` and ``"tuned"``.

    Examples
    --------
    >>> from PIL import Image
    >>> from skfilm import ImageFineTuner
    >>> pictures = [Image.new("RGB", (40, 30), colour) for colour in ("gold", "navy")]
    >>> model = ImageFineTuner("simple", epochs=30, image_size=16, random_state=0)
    >>> model.fit(pictures, ["joy", "sadness"]).predict(pictures).tolist()
    ['joy', 'sadness']
    """

    backbone: Backbone = "resnet50"
    _: KW_ONLY
    frozen: float = 0.83
    epochs: int = 10
    hidden_layer_sizes: int | Sequence[int] = (512, 256)
    dropout: float = 0.5
    learning_rate: float = 3e-4
    momentum: float = 0.9
    flip: bool = True
    zoom: float = 0.2
    n_views: int | None = 2
    cache_size: float = 1024
    image_size: int | None = None

    _shared = "backbone"

    def _prepare(self, X: Any, *, reset: bool) -> FrozenViews:
        pictures = as_pictures(X)
        # Reading them all now finds a bad file before any download or training.
        colours = [plain_views(picture, (8, 8))[0].mean((0, 1)) for picture in pictures]
        self._mean_colour = np.mean(colours, axis=0, dtype=float)
        return FrozenViews(pictures, self.flip, self.zoom, self.cache_size * 1e6)

    def _build_model(self, inputs: FrozenViews, seeds: Iterator[int]) -> keras.Model:
        backbone = build_backbone(
            self.backbone,
            self.image_size,
            next(seeds),
            mean_colour=self._mean_colour,
            verbose=self.verbose,
        )
        share = 0 if self.backbone == "simple" else self.frozen
        frozen, features = split_frozen(backbone, share)
        hidden = self._hidden_layers(features, seeds)
        tuned = keras.Model(
            frozen.output,
            self._output_layer(next(seeds), self.l2)(hidden),
            name="tuned",
        )
        pixels = keras.Input(frozen.input_shape[1:])
        return keras.Model(pixels, tuned(frozen(pixels)))

    def _trained_part(self) -> keras.Model:
        return self.model_.get_layer("tuned")

    def _batch(
        self, inputs: FrozenViews, rows: np.ndarray, rng: np.random.Generator | None
    ) -> np.ndarray:
        frozen = self.model_.get_layer("frozen")
        if "frozen" not in self._graphs:
            self._graphs["frozen"] = prediction_function(frozen)
        n_views = self.n_views
        if n_views is None or not frozen.weights:
            n_views, inputs.spare_bytes = 2**31, 0  # No view will be asked for again.
        numbers = np.zeros_like(rows)
        if rng and (self.flip or self.zoom):
            numbers = rng.integers(n_views, size=len(rows))
        return inputs.outputs(
            list(zip(rows.tolist(), numbers.tolist(), strict=True)),
            frozen.input_shape[1:3],
            lambda pixels: self._graphs["frozen"](tf.constant(pixels)).numpy(),
        )

    def _outputs(self, X: Any, part: str | None = None) -> np.ndarray:
        check_is_fitted(self)
        return self._forward(FrozenViews(as_pictures(X)), "tuned")

    def _make_optimizer(self) -> keras.optimizers.Optimizer:
        if isinstance(self.optimizer, str) and self.optimizer.lower() == "sgd":
            return keras.optimizers.SGD(float(self.learning_rate), float(self.momentum))
        return super()._make_optimizer()

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_scalar(self.frozen, "frozen", Real, min_val=0, max_val=1)
        check_scalar(self.zoom, "zoom", Real, min_val=0, max_val=0.9)
        check_scalar(self.cache_size, "cache_size", Real, min_val=0)
        if self.n_views is not None:
            check_scalar(self.n_views, "n_views", Integral, min_val=1)
