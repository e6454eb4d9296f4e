"""What makes a network a classifier: its targets, last layer and loss."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, log_softmax, logit
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets, type_of_target

from skfilm.neural._backend import keras
from skfilm.neural._base import KerasEstimator
from skfilm.neural._layers import WeightedLabelLoss, dense_layer
from skfilm.neural._rows import Examples
from skfilm.neural._shrinkage import shrink_output
from skfilm.neural._targets import check_target

_LEAST_CHANCE = 1e-7  # Keras's own clip: float32 can't tell less from certainty.


@dataclass(eq=False, repr=False, kw_only=True)
class KerasClassifierBase(ClassifierMixin, KerasEstimator):
    """A softmax over classes, or a sigmoid for each label of an indicator matrix."""

    class_weight: str | dict[Any, float] | list[dict[int, float]] | None = None

    def partial_fit(  # type: ignore[override]
        self,
        X: Any,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Train for one pass over these rows, with none held out.

        The first call sets the classes, the scales and any vocabulary. The optimiser
        keeps its state from one call to the next, in a pickle too.

        Parameters
        ----------
        X, y, sample_weight
            As for `fit`.
        classes : array-like, optional
            Every class that will come, if the first call's y lacks some.

        Returns
        -------
        self
        """
        return self._one_pass(X, y, sample_weight, classes=classes)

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
        self,
        inputs: Any,
        y: ArrayLike,
        weights: np.ndarray,
        *,
        reset: bool,
        classes: ArrayLike | None = None,
    ) -> np.ndarray:
        labels = check_target(self, y, len(weights), dtype=None)
        check_classification_targets(labels)
        if type_of_target(labels) == "multilabel-indicator":
            return self._encode_indicators(labels, reset=reset)
        labels = column_or_1d(labels, warn=True)
        if reset:
            self.multilabel_ = False
            self.classes_ = np.unique(labels if classes is None else classes)
            if len(self.classes_) < 2:
                raise ValueError(
                    f"y has one class, {labels[0]}. Give rows of two or more."
                )
        if self.multilabel_ or not np.isin(labels, self.classes_).all():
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
            f"The network is for the classes {self.classes_}, but y has {classes}. "
            "Name them all in the first partial_fit's classes, or start again with "
            "fit and warm_start=False."
        )

    def _output_layer(self, features: Any, examples: Examples, seed: int) -> Any:
        activation = "sigmoid" if self.multilabel_ else "softmax"
        return dense_layer(len(self.classes_), seed, self.l2, activation)(features)

    def _shrink(self, model: keras.Model, examples: Examples) -> None:
        if self.multilabel_ and self.class_weight is not None:
            return  # The weights ask for outputs far from the base rates.
        labels = examples.targets
        if not self.multilabel_:
            labels = labels[:, None] == np.arange(len(self.classes_))
        # Half a row more on each side keeps an absent class's score finite.
        rows = np.r_[examples.training, examples.validation]
        rates = (examples.weights[rows] @ labels[rows] + 0.5) / (
            examples.weights[rows].sum() + 1
        )
        labels = labels[examples.validation]
        weights = examples.weights[examples.validation]

        def log_likelihood(scores: np.ndarray) -> float:
            if self.multilabel_:
                return (weights @ log_expit(np.where(labels, scores, -scores))).sum()
            return weights @ log_softmax(scores, axis=1)[labels]

        link = logit if self.multilabel_ else np.log
        outputs = self._held_out_outputs(model, examples)
        chances = np.clip(outputs, _LEAST_CHANCE, 1 - _LEAST_CHANCE)
        shrink_output(model.layers[-1], link(rates), link(chances), log_likelihood)

    def _with_class_weights(
        self, targets: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        if self.class_weight is None or self.multilabel_:
            return weights
        counted = targets[weights > 0]
        present = np.unique(counted)
        factors = np.ones(len(self.classes_))
        factors[present] = compute_class_weight(
            self.class_weight, classes=self.classes_[present], y=self.classes_[counted]
        )
        return weights * factors[targets]

    def _make_loss(self, examples: Examples) -> Any:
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
        for label, column in enumerate(
            examples.targets[examples.weights > 0].T.astype(int)
        ):
            present = np.unique(column)
            weights[present, label] = compute_class_weight(
                schemes[label], classes=present, y=column
            )
        return WeightedLabelLoss(*weights.tolist())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
