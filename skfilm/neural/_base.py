"""The base of every Keras estimator."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state, check_scalar

from skfilm._fitting import all_or_nothing, check_weights
from skfilm.neural._backend import BaseWrapper, keras, tf
from skfilm.neural._batches import BatchesMixin
from skfilm.neural._rows import Examples, count_rows, given_split, random_split
from skfilm.neural._storage import free_discarded_models, pack, unpack
from skfilm.neural._training import loss_function, train

# With fewer, under ten rows would be held out.
_FEWEST_ROWS_TO_STOP = 50


def _withheld(self: object) -> NoReturn:
    raise AttributeError(f"{type(self).__name__} does not offer this scikeras method.")


# A dataclass spells out inherited parameters in each signature, for scikit-learn.
@dataclass(eq=False, repr=False, kw_only=True)
class KerasEstimator(BatchesMixin, BaseWrapper):
    """A scikeras wrapper with today's scikit-learn contract, and a faster loop.

    The classifier and regressor bases deal with ``y``, and
    ``BatchesMixin`` with feeding the model. A network defines

    - ``_prepare(X, reset)``: validate X, and return ``inputs``, anything with a length;
    - ``_build_model(examples, seeds)``: a functional model, up to ``_output_layer``.

    It may override ``_trained_part`` and ``_make_optimizer``.
    """

    epochs: int | None = None
    batch_size: int = 32
    optimizer: str | keras.optimizers.Optimizer = "adam"
    learning_rate: float = 1e-3
    early_stopping: bool | str = "auto"
    validation_fraction: float | None = None
    cv: Any = None
    patience: int = 5
    callbacks: Sequence[keras.callbacks.Callback] | None = None
    warm_start: bool = False
    random_state: int | np.random.RandomState | None = None
    verbose: bool = False

    __metadata_request__fit: ClassVar = {"sample_weight": True}
    _default_epochs: ClassVar[int] = 50
    # What the optimiser of the latest partial_fit was made for.
    _resumes = None

    # scikeras takes every attribute for a parameter, and set_params may invent more.
    _get_param_names = vars(BaseEstimator)["_get_param_names"]
    set_params = BaseEstimator.set_params
    __repr__ = BaseEstimator.__repr__
    # These would run scikeras's own pipeline on attributes that we don't set.
    initialize = predict = score = property(_withheld)

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train the network: a new one, or with ``warm_start`` the one already fitted.

        Parameters
        ----------
        X : array-like
            The training input.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            The target.
        sample_weight : array-like of shape (n_samples,), optional
            Each row's weight in the loss. Rows of weight 0 are left out.
        groups : array-like of shape (n_samples,), optional
            For ``cv``, such as each row's year or date for a ``TemporalSplit``.

        Returns
        -------
        self
        """

        def read(reset: bool, rng: np.random.Generator) -> Examples:
            examples = self._read(X, y, sample_weight, reset=reset).averaging_one()
            if self.cv is not None:
                return given_split(examples, self.cv, X, y, groups)
            stops = self._stops_early(examples)
            return random_split(examples, self.validation_fraction, stops, rng)

        if self.warm_start and self.__sklearn_is_fitted__():
            return self._go_on(read, one_pass=False)
        return self._start(read, one_pass=False)

    def partial_fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Train for one pass over these rows, with none held out.

        The first call sets the scales and any vocabulary. The optimiser keeps its
        state from one call to the next, in a pickle too.

        Parameters
        ----------
        X, y, sample_weight
            As for `fit`.

        Returns
        -------
        self
        """
        return self._one_pass(X, y, sample_weight)

    def _one_pass(self, X: Any, y: Any, sample_weight: Any, **options: Any) -> Self:
        def read(reset: bool, rng: np.random.Generator) -> Examples:
            return self._read(X, y, sample_weight, reset=reset, **options)

        learn = self._go_on if self.__sklearn_is_fitted__() else self._start
        return learn(read, one_pass=True)

    @all_or_nothing
    def _start(self, read: Callable[..., Examples], *, one_pass: bool) -> Self:
        split_rng, seed_rng, rng = self._generators()
        examples = read(True, split_rng)
        seeds = iter(lambda: int(seed_rng.integers(2**31)), None)
        self.model_ = self._build_model(examples, seeds)
        self.history_: dict[str, list[float]] = {}
        self._graphs, self._resumes = {}, None
        return self._train(examples, rng, one_pass=one_pass)

    def _go_on(self, read: Callable[..., Examples], *, one_pass: bool) -> Self:
        """Train the fitted network, which outlives any input that is refused."""
        split_rng, _, rng = self._generators()
        # The order of the earlier epochs' batches must not come again.
        rng = np.random.default_rng([rng.integers(2**31), self.current_epoch])
        return self._train(read(False, split_rng), rng, one_pass=one_pass)

    def _generators(self) -> list[np.random.Generator]:
        """Return our own source of every seed: scikeras would seed the process."""
        seed = self.random_state
        if seed is not None:
            seed = check_random_state(seed).randint(2**31)
        return np.random.default_rng(seed).spawn(3)

    def _read(
        self, X: Any, y: Any, sample_weight: Any, *, reset: bool, **options: Any
    ) -> Examples:
        self._check_parameters()
        inputs = self._prepare(X, reset=reset)
        weights = check_weights(sample_weight, count_rows(inputs))
        targets = self._encode_targets(inputs, y, weights, reset=reset, **options)
        weights = self._with_class_weights(targets, weights)
        rows = np.flatnonzero(check_weights(weights, len(weights)))
        return Examples(inputs, targets, weights, rows, rows[:0])

    @all_or_nothing
    def _train(
        self, examples: Examples, rng: np.random.Generator, *, one_pass: bool
    ) -> Self:
        model = self._trained_part()
        learn = self._compile(model, examples, resume=one_pass)
        callbacks = tf.nest.flatten(self.callbacks or [])
        if stops := not one_pass and self._stops_early(examples):
            callbacks.append(
                keras.callbacks.EarlyStopping(
                    patience=self.patience, restore_best_weights=True
                )
            )
        examples = examples._replace(inputs=self._encode(examples.inputs))
        chunks = partial(self._chunks, examples)
        train(
            model,
            learn,
            self.history_,
            partial(chunks, examples.training, rng),
            partial(chunks, examples.validation, None)
            if len(examples.validation)
            else None,
            epochs=1 if one_pass else self.epochs or self._default_epochs,
            steps=math.ceil(len(examples.training) / self.batch_size),
            callbacks=callbacks,
            verbose=self.verbose,
        )
        if stops == "auto":
            self._shrink(model, examples)
        return self

    def _compile(
        self, model: keras.Model, examples: Examples, *, resume: bool
    ) -> Callable[..., float]:
        """Return the training step, with the last pass's optimiser if it still fits."""
        optimizer = self._make_optimizer(len(examples.training))
        settings = optimizer.get_config() | {"name": None}
        purpose = settings, [weight.trainable for weight in model.weights]
        if not resume or purpose != self._resumes:
            model.compile(optimizer, self._make_loss(examples), jit_compile=False)
            free_discarded_models(model)
            self._graphs.pop("learn", None)
        self._resumes = purpose if resume else None
        learn = loss_function(model, training=True)
        return self._graphs.setdefault("learn", learn) if resume else learn

    def _stops_early(self, examples: Examples) -> bool | str:
        """Return ``early_stopping``, or False where "auto" does not apply."""
        if self.early_stopping != "auto":
            return bool(self.early_stopping)
        n_rows = np.count_nonzero(examples.weights)
        can_hold_out = n_rows >= _FEWEST_ROWS_TO_STOP and self.validation_fraction != 0
        applies = self.cv is not None or (self.epochs is None and can_hold_out)
        return "auto" if applies else False

    def _shrink(self, model: keras.Model, examples: Examples) -> None:
        """Pull the last layer towards the base rate, if the target has one."""

    def _with_class_weights(self, targets: Any, weights: np.ndarray) -> np.ndarray:
        return weights

    def _trained_part(self) -> keras.Model:
        """Return the model that ``fit`` feeds: ``model_``, or a model inside it."""
        return self.model_

    def _make_optimizer(self, n_rows: int) -> keras.optimizers.Optimizer:
        optimizer = keras.optimizers.get(self.optimizer)
        config = optimizer.get_config()
        if isinstance(self.optimizer, str):
            config["learning_rate"] = self._learning_rate(n_rows)
        return type(optimizer).from_config(config)

    def _learning_rate(self, n_rows: int) -> float:
        return float(check_scalar(self.learning_rate, "learning_rate", Real, min_val=0))

    def _check_parameters(self) -> None:
        if self.epochs is not None:
            check_scalar(self.epochs, "epochs", Integral, min_val=1)
        check_scalar(self.batch_size, "batch_size", Integral, min_val=1)
        check_scalar(self.patience, "patience", Integral, min_val=0)
        self._learning_rate(1)
        if self.early_stopping not in (True, False, "auto"):
            raise ValueError(
                f"early_stopping={self.early_stopping!r} is not known. Give True, "
                "False or 'auto', and choose the held-out rows with cv."
            )
        if self.validation_fraction is not None:
            check_scalar(
                self.validation_fraction, "validation_fraction", Real, min_val=0
            )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "history_")

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_graphs" in state:
            state["_graphs"] = {}  # They are traced again on first use.
        if self._resumes and "model_" in state:
            state["model_"] = pack(self.model_, with_optimizer=True)
        return {name: pack(value) for name, value in state.items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({name: unpack(value) for name, value in state.items()})
