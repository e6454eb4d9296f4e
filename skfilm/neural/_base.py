"""The base of every Keras estimator."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm.neural._backend import BaseWrapper, keras, tf
from skfilm.neural._rows import average_one, check_weights, count_rows, take
from skfilm.neural._storage import free_discarded_models, pack, unpack
from skfilm.neural._training import Chunk, prediction_function, train


def _withheld(self: object) -> NoReturn:
    raise AttributeError(f"{type(self).__name__} does not offer this scikeras method.")


# A dataclass spells out inherited parameters in each signature, for scikit-learn.
@dataclass(eq=False, repr=False, kw_only=True)
class KerasEstimator(BaseWrapper):
    """A scikeras wrapper with today's scikit-learn contract, and a faster loop.

    The classifier and regressor bases in ``_targets`` deal with ``y``. A network
    defines

    - ``_prepare(X, reset)``: validate X, and return ``inputs``, anything with a length;
    - ``_batch(inputs, rows, rng)``: the arrays that the model takes, for those rows;
    - ``_build_model(inputs, seeds)``: a functional model, up to ``_output_layer``.

    It may override ``_trained_part``, ``_make_optimizer``, ``_rows_per_call`` and
    ``_order``.
    """

    epochs: int = 50
    batch_size: int = 32
    optimizer: str | keras.optimizers.Optimizer = "adam"
    learning_rate: float = 1e-3
    early_stopping: bool = False
    validation_fraction: float | None = None
    patience: int = 5
    callbacks: Sequence[keras.callbacks.Callback] | None = None
    warm_start: bool = False
    random_state: int | np.random.RandomState | None = None
    verbose: bool = False

    # scikeras takes every attribute for a parameter, and set_params may invent more.
    _get_param_names = vars(BaseEstimator)["_get_param_names"]
    set_params = BaseEstimator.set_params
    __repr__ = BaseEstimator.__repr__
    # These would run scikeras's own pipeline on attributes that we don't set.
    initialize = partial_fit = predict = score = property(_withheld)

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train the network: a new one, or with ``warm_start`` the one already fitted.

        Parameters
        ----------
        X : array-like
            The training input.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            The target.
        sample_weight : array-like of shape (n_samples,), optional
            Each row's weight in the loss. Rows of weight 0 are left out.

        Returns
        -------
        self
        """
        self._check_parameters()
        reset = not (self.warm_start and self.__sklearn_is_fitted__())
        if reset:
            self.__dict__.pop("history_", None)
        inputs = self._prepare(X, reset=reset)
        weights = check_weights(sample_weight, count_rows(inputs))
        targets = self._encode_targets(inputs, y, weights, reset=reset)
        weights = average_one(weights * self._class_weights(targets))

        # Our own seeds for everything: scikeras would seed the whole process.
        seed = self.random_state
        if seed is not None:
            seed = check_random_state(seed).randint(2**31)
        split_rng, seed_rng, rng = np.random.default_rng(seed).spawn(3)
        training, validation = self._hold_out(np.flatnonzero(weights), split_rng)
        if reset:
            seeds = iter(lambda: int(seed_rng.integers(2**31)), None)
            self.model_ = self._build_model(inputs, seeds)
            self._graphs: dict[str | None, Callable[..., Any]] = {}
        else:
            # A warm start must not replay the first fit's order of batches.
            rng = rng.spawn(self.current_epoch + 1)[-1]

        model = self._trained_part()
        loss = self._make_loss(targets)
        model.compile(self._make_optimizer(), loss, jit_compile=False)
        free_discarded_models(model)
        chunks = partial(self._chunks, inputs, targets, weights.astype(np.float32))
        # Without history_ the estimator is unfitted, as it must be if training fails.
        earlier = pd.DataFrame(self.__dict__.pop("history_", None))
        logs = train(
            model,
            partial(chunks, training, rng),
            partial(chunks, validation, None) if len(validation) else None,
            epochs=self.epochs,
            steps=math.ceil(len(training) / self.batch_size),
            callbacks=self._make_callbacks(),
            verbose=self.verbose,
        )
        self.history_ = pd.concat([earlier, pd.DataFrame(logs)]).to_dict("list")
        return self

    def _batch(
        self, inputs: Any, rows: np.ndarray, rng: np.random.Generator | None
    ) -> Any:
        """Return the model's input for some rows; ``rng`` is None except to train."""
        return take(inputs, rows)

    def _class_weights(self, targets: Any) -> np.ndarray | float:
        return 1.0

    def _trained_part(self) -> keras.Model:
        """Return the model that ``fit`` feeds: ``model_``, or a model inside it."""
        return self.model_

    def _make_optimizer(self) -> keras.optimizers.Optimizer:
        optimizer = keras.optimizers.get(self.optimizer)
        config = optimizer.get_config()
        if isinstance(self.optimizer, str):
            config["learning_rate"] = float(self.learning_rate)
        return type(optimizer).from_config(config)

    def _make_callbacks(self) -> list[keras.callbacks.Callback]:
        stop = keras.callbacks.EarlyStopping(
            patience=self.patience, restore_best_weights=True
        )
        return tf.nest.flatten(
            [self.callbacks or [], [stop] if self.early_stopping else []]
        )

    def _rows_per_call(self, inputs: Any) -> int:
        """Return how many rows to hand to TensorFlow at once."""
        return self.batch_size

    def _order(
        self, inputs: Any, rows: np.ndarray, rng: np.random.Generator | None
    ) -> list[np.ndarray]:
        """Deal rows into even batches: batch normalisation needs more than one row."""
        rows = rng.permutation(rows) if rng else rows
        return np.array_split(rows, math.ceil(len(rows) / self.batch_size))

    def _chunks(
        self,
        inputs: Any,
        targets: Any,
        weights: np.ndarray,
        rows: np.ndarray,
        rng: np.random.Generator | None,
    ) -> Iterator[Chunk]:
        batches = self._order(inputs, rows, rng)
        batches_per_call = max(1, self._rows_per_call(inputs) // self.batch_size)
        for start in range(0, len(batches), batches_per_call):
            group = batches[start : start + batches_per_call]
            chosen = np.concatenate(group)
            bounds = np.cumsum([0, *map(len, group)], dtype=np.int32)
            yield Chunk(
                self._batch(inputs, chosen, rng),
                take(targets, chosen),
                weights[chosen],
                bounds,
            )

    def _hold_out(self, rows: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        fraction = self.validation_fraction
        if fraction is None:
            fraction = 0.1 if self.early_stopping else 0.0
        n_training = len(rows) - math.ceil(fraction * len(rows))
        if n_training < 1 or (self.early_stopping and fraction == 0):
            raise ValueError(
                f"validation_fraction={fraction} of {len(rows)} sample(s) leaves none "
                "to train or to validate on. Give more rows, change it, or turn "
                "early_stopping off."
            )
        return [np.sort(part) for part in np.split(rng.permutation(rows), [n_training])]

    def _outputs(self, X: Any, part: str | None = None) -> np.ndarray:
        """Validate X and run ``model_`` on it, or its inner model named ``part``."""
        check_is_fitted(self)
        return self._forward(self._prepare(X, reset=False), part)

    def _forward(self, inputs: Any, part: str | None = None) -> np.ndarray:
        if part not in self._graphs:
            model = self.model_.get_layer(part) if part else self.model_
            self._graphs[part] = prediction_function(model)
        rows = np.concatenate(self._order(inputs, np.arange(count_rows(inputs)), None))
        blocks = []
        for start in range(0, len(rows), size := self._rows_per_call(inputs)):
            arrays = tf.nest.flatten(
                self._batch(inputs, rows[start : start + size], None)
            )
            blocks.append(
                self._graphs[part](*map(tf.convert_to_tensor, arrays)).numpy()
            )
        outputs = np.concatenate(blocks, dtype=np.float64)[np.argsort(rows)]
        if not np.isfinite(outputs).all():
            row = np.argwhere(~np.isfinite(outputs))[0, 0]
            raise ValueError(
                f"The network's output for row {row} is NaN or infinite. Scale the "
                "input, for example with StandardScaler, or fit again with a lower "
                "learning_rate."
            )
        return outputs

    def _check_parameters(self) -> None:
        for name in ("epochs", "batch_size"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        check_scalar(self.patience, "patience", Integral, min_val=0)
        check_scalar(self.learning_rate, "learning_rate", Real, min_val=0)
        if self.validation_fraction is not None:
            check_scalar(
                self.validation_fraction, "validation_fraction", Real, min_val=0
            )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "history_")

    def __getstate__(self) -> dict[str, Any]:
        state = {name: pack(value) for name, value in super().__getstate__().items()}
        if "_graphs" in state:
            state["_graphs"] = {}  # They are traced again on first use.
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({name: unpack(value) for name, value in state.items()})
