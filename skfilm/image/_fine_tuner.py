"""A picture classifier: a pretrained network, partly frozen, under a new head."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm.image._backbones import Backbone, build_backbone
from skfilm.image._blocks import for_any_size, split_frozen
from skfilm.image._convolutions import quicken_gradients
from skfilm.image._pictures import as_pictures
from skfilm.image._views import FrozenViews, plain_views, random_crops
from skfilm.neural._backend import keras, tf
from skfilm.neural._classifier import KerasClassifierBase
from skfilm.neural._dense import HiddenLayers
from skfilm.neural._rows import Examples
from skfilm.neural._training import prediction_function
from skfilm.pretrained._sharing import SharedParameterMixin
from skfilm.table._validation import TableInputMixin

_ADAPTIVE_RATE = 3e-4
# Martin-Belloso (2018) trained on four fifths of 292,099 pictures.
_PUBLISHED_RATE, _PUBLISHED_PICTURES = 1e-5, 233_679
_HIGHEST_RATE = 1e-2  # The highest that was tried, on 352 pictures. It was stable.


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
    epochs : int, optional
        The passes over the pictures. By default up to 10, with early stopping.
    hidden_layer_sizes : sequence of int, default=(512, 256)
        The widths of the head's dense layers.
    dropout : float, default=0.5
        The share of each of them that is dropped in training.
    optimizer : str or keras.optimizers.Optimizer, default="adam"
        A Keras name, or an optimiser to copy.
    learning_rate : float or "auto", default=0.0003
        The learning rate of an optimiser given by name. For ``"sgd"``, ``"auto"`` is
        0.00001 at 233,679 pictures, and higher in proportion for fewer, up to 0.01.
    momentum : float, default=0.9
        The momentum of ``"sgd"``.
    flip : bool, default=True
        Whether every other view is mirrored.
    zoom : float, default=0.2
        The largest share of its width and height that a view's random crop removes. If
        only the last blocks of ResNet50 or InceptionV3 are trained, each step also
        crops their input by this share, which is quicker and overfits less.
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
    hidden_layer_sizes: int | Sequence[int] = (512, 256)
    dropout: float = 0.5
    learning_rate: float | str = _ADAPTIVE_RATE  # type: ignore[assignment]
    momentum: float = 0.9
    flip: bool = True
    zoom: float = 0.2
    n_views: int | None = 2
    cache_size: float = 1024
    image_size: int | None = None

    _shared = "backbone"
    _default_epochs: ClassVar[int] = 10

    def _prepare(self, X: Any, *, reset: bool) -> FrozenViews:
        pictures = as_pictures(X)
        # Reading them all now finds a bad file before any download or training.
        colours = [plain_views(picture, (8, 8))[0].mean((0, 1)) for picture in pictures]
        budget = self.cache_size * 1e6
        return FrozenViews(pictures, self.flip, self.zoom, budget, np.array(colours))

    def _build_model(self, examples: Examples, seeds: Iterator[int]) -> keras.Model:
        colours = examples.inputs.mean_colours[examples.training]
        backbone = build_backbone(
            self.backbone,
            self.image_size,
            next(seeds),
            mean_colour=colours.mean(axis=0, dtype=float),
        )
        share = 0 if self.backbone == "simple" else self.frozen
        frozen, features = split_frozen(backbone, share)
        hidden = self._hidden_layers(features, seeds)
        tuned = keras.Model(
            frozen.output,
            self._output_layer(hidden, examples, next(seeds)),
            name="tuned",
        )
        # A model of the user's may have layers that need the whole map.
        if share and not isinstance(self.backbone, keras.Model):
            tuned = for_any_size(tuned)
        pixels = keras.Input(frozen.input_shape[1:])
        return keras.Model(pixels, tuned(frozen(pixels)))

    def _trained_part(self) -> keras.Model:
        tuned = self.model_.get_layer("tuned")
        quicken_gradients(tuned)
        return tuned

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
        maps = inputs.outputs(
            list(zip(rows.tolist(), numbers.tolist(), strict=True)),
            frozen.input_shape[1:3],
            lambda pixels: self._graphs["frozen"](tf.constant(pixels)).numpy(),
        )
        takes_crops = None in self.model_.get_layer("tuned").input_shape[1:]
        return random_crops(maps, self.zoom, rng) if rng and takes_crops else maps

    def _outputs(self, X: Any, part: str | None = None) -> np.ndarray:
        check_is_fitted(self)
        return self._forward(FrozenViews(as_pictures(X)), "tuned")

    def _make_optimizer(self, n_rows: int) -> keras.optimizers.Optimizer:
        if self._uses_sgd():
            return keras.optimizers.SGD(
                self._learning_rate(n_rows), float(self.momentum)
            )
        return super()._make_optimizer(n_rows)

    def _uses_sgd(self) -> bool:
        return isinstance(self.optimizer, str) and self.optimizer.lower() == "sgd"

    def _learning_rate(self, n_rows: int) -> float:
        if self.learning_rate != "auto":
            return super()._learning_rate(n_rows)
        if not self._uses_sgd():
            return _ADAPTIVE_RATE
        rate = _PUBLISHED_RATE * _PUBLISHED_PICTURES / n_rows
        return float(np.clip(rate, _PUBLISHED_RATE, _HIGHEST_RATE))

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_scalar(self.frozen, "frozen", Real, min_val=0, max_val=1)
        check_scalar(self.zoom, "zoom", Real, min_val=0, max_val=0.9)
        check_scalar(self.cache_size, "cache_size", Real, min_val=0)
        if self.n_views is not None:
            check_scalar(self.n_views, "n_views", Integral, min_val=1)
