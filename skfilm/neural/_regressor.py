"""What makes a network a regressor: its targets, last layer and loss."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags

from skfilm._fitting import plain_output
from skfilm.neural._backend import keras
from skfilm.neural._base import KerasEstimator
from skfilm.neural._layers import dense_layer
from skfilm.neural._rows import Examples
from skfilm.neural._shrinkage import shrink_output
from skfilm.neural._targets import check_target


@dataclass(eq=False, repr=False, kw_only=True)
class KerasRegressorBase(RegressorMixin, KerasEstimator):
    """A linear output for each target, which is standardised for training."""

    loss: str | keras.losses.Loss = "mse"

    def predict(self, X: Any) -> np.ndarray:
        """Predict the target, in its own unit.

        Parameters
        ----------
        X : array-like
            Input of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_outputs)
        """
        predictions = (
            self._outputs(X) * self.target_scaler_.scale_ + self.target_scaler_.mean_
        )
        return predictions[:, 0] if self._flat_target else predictions

    @plain_output
    def _encode_targets(
        self, inputs: Any, y: ArrayLike, weights: np.ndarray, *, reset: bool
    ) -> np.ndarray:
        targets = check_target(self, y, len(weights), dtype=np.float64)
        columns = targets.reshape(len(targets), -1)
        if reset:
            self._flat_target = targets.ndim == 1
            self.target_scaler_ = StandardScaler().fit(columns, sample_weight=weights)
        return self.target_scaler_.transform(columns).astype(np.float32)

    def _output_layer(self, features: Any, examples: Examples, seed: int) -> Any:
        return dense_layer(self.target_scaler_.n_features_in_, seed, self.l2)(features)

    def _shrink(self, model: keras.Model, examples: Examples) -> None:
        if self.loss != "mse":
            return  # Another loss aims at a median or a quantile, not at the mean.
        targets = examples.targets[examples.validation]
        weights = examples.weights[examples.validation]

        def log_likelihood(scores: np.ndarray) -> float:
            squares = weights @ (scores - targets) ** 2 + np.finfo(np.float32).tiny
            return -len(weights) / 2 * np.log(squares).sum()

        outputs = self._held_out_outputs(model, examples)
        shrink_output(
            model.layers[-1], np.zeros(targets.shape[1]), outputs, log_likelihood
        )

    def _make_loss(self, examples: Examples) -> Any:
        return self.loss

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
