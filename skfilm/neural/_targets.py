"""What makes a network a classifier or a regressor: targets, last layer and loss."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_array, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets, type_of_target

from skfilm.neural._backend import keras
from skfilm.neural._base import KerasEstimator
from skfilm.neural._layers import WeightedLabelLoss, dense_layer


@dataclass(eq=False, repr=False, kw_only=True)
class KerasClassifierBase(ClassifierMixin, KerasEstimator):
    """A softmax over classes, or a sigmoid for each label of an indicator matrix."""

    class_weight: str | dict[Any, float] | list[dict[int, float]] | None = None

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probability of each class, or each label of a multi-label y.

        Parameters
        ----------
        X : array-like
            Input of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            Columns are in the order of ``classes_``.
        """
        outputs = self._outputs(X)
        return (
            outputs
            if self.multilabel_
            else outputs / outputs.sum(axis=1, keepdims=True)
        )

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest class, or every label with a probability above one half.

        Parameters
        ----------
        X : array-like
            Input of the kind given to ``fit``.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_labels)
        """
        probabilities = self.predict_proba(X)
        if self.multilabel_:
            return (probabilities > 0.5).astype(self._label_dtype)
        return self.classes_[probabilities.argmax(axis=1)]

    def _encode_targets(
        self, inputs: Any, y: ArrayLike, weights: np.ndarray, *, reset: bool
    ) -> np.ndarray:
        labels = _check_target(self, y, len(weights), dtype=None)
        check_classification_targets(labels)
        if type_of_target(labels) == "multilabel-indicator":
            return self._encode_indicators(labels, reset=reset)
        labels = column_or_1d(labels, warn=True)
        if reset:
            self.multilabel_, self.classes_ = False, np.unique(labels)
            if len(self.classes_) < 2:
                raise ValueError(
                    f"y has one class, {labels[0]}. Give rows of two or more."
                )
        elif self.multilabel_ or not np.isin(labels, self.classes_).all():
            raise self._other_classes(np.unique(labels))
        return np.searchsorted(self.classes_, labels).astype(np.int32)

    def _encode_indicators(self, labels: np.ndarray, *, reset: bool) -> np.ndarray:
        if not np.isin(labels, (0, 1)).all():
            raise ValueError(
                f"A multi-label y must hold 0 and 1, not {np.unique(labels)}."
            )
        columns = np.arange(labels.shape[1])
        if reset:
            self.multilabel_, self.classes_, self._label_dtype = (
                True,
                columns,
                labels.dtype,
            )
        elif not (self.multilabel_ and np.array_equal(columns, self.classes_)):
            raise self._other_classes(columns)
        return labels.astype(np.float32)

    def _other_classes(self, classes: np.ndarray) -> ValueError:
        return ValueError(
            f"warm_start goes on training a network for the classes {self.classes_}, "
            f"but y has {classes}. Give y as in the first fit, or set "
            "warm_start=False."
        )

    def _output_layer(self, seed: int, l2: float = 0.0) -> keras.layers.Layer:
        return dense_layer(
            len(self.classes_), seed, l2, "sigmoid" if self.multilabel_ else "softmax"
        )

    def _class_weights(self, targets: np.ndarray) -> np.ndarray | float:
        if self.class_weight is None or self.multilabel_:
            return 1.0
        present, codes = np.unique(targets, return_inverse=True)
        labels = self.classes_[targets]
        return compute_class_weight(
            self.class_weight, classes=self.classes_[present], y=labels
        )[codes]

    def _make_loss(self, targets: np.ndarray) -> Any:
        if not self.multilabel_:
            return "sparse_categorical_crossentropy"
        if self.class_weight is None:
            return "binary_crossentropy"
        # A weight for each cell: one for the row would be a product over all of its
        # labels.
        schemes = self.class_weight
        if not isinstance(schemes, list):
            schemes = [schemes] * len(self.classes_)  # type: ignore[list-item]
        if len(schemes) != len(self.classes_):
            raise ValueError(
                f"class_weight lists {len(schemes)} dicts; give one for each of the "
                f"{len(self.classes_)} labels."
            )
        weights = np.ones((2, len(self.classes_)))
        for label, column in enumerate(targets.T.astype(int)):
            present = np.unique(column)
            weights[present, label] = compute_class_weight(
                schemes[label], classes=present, y=column
            )
        return WeightedLabelLoss(*weights.tolist())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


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

    def _encode_targets(
        self, inputs: Any, y: ArrayLike, weights: np.ndarray, *, reset: bool
    ) -> np.ndarray:
        targets = _check_target(self, y, len(weights), dtype=np.float64)
        columns = targets.reshape(len(targets), -1)
        if reset:
            self._flat_target = targets.ndim == 1
            self.target_scaler_ = StandardScaler().set_output(transform="default")
            self.target_scaler_.fit(columns, sample_weight=weights)
        return self.target_scaler_.transform(columns).astype(np.float32)

    def _output_layer(self, seed: int, l2: float = 0.0) -> keras.layers.Layer:
        return dense_layer(self.target_scaler_.n_features_in_, seed, l2)

    def _make_loss(self, targets: np.ndarray) -> Any:
        return self.loss

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def _check_target(
    estimator: KerasEstimator, y: Any, n_rows: int, dtype: type | None
) -> np.ndarray:
    if y is None:
        raise ValueError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is "
            "None."
        )
    if sparse.issparse(y):
        y = y.toarray()
    elif isinstance(y, pd.Series | pd.DataFrame):
        if n_missing := y.isna().to_numpy().sum():
            raise ValueError(
                f"y has {n_missing} missing (NaN) values. Drop their rows."
            )
        # check_array would turn nullable integers and booleans into floats.
        y = y.astype(object).infer_objects()
    y = check_array(y, ensure_2d=False, dtype=dtype, input_name="y")
    if len(y) != n_rows:
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {n_rows} and {len(y)}. "
            "Give one target for each row."
        )
    return y
