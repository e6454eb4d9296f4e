"""A kernel classifier for the vectors of a frozen network."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeCV
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing, fit_weighted, plain_output
from skfilm.learners._labelled_rows import check_labelled, distinct_rows

# From barely any contrast between classes, to all but certainty.
_SHARPNESS_BOUNDS = (1, 30)


class KernelRidgeClassifier(ClassifierMixin, BaseEstimator):
    """Least squares on a Gaussian kernel, with probabilities.

    Leave-one-out predictions choose the penalty, and how sharp the probabilities are.
    They cost no more fits, and unlike folds they work for a class of any size.

    Parameters
    ----------
    gamma : float, default=1.0
        The kernel is ``exp(-gamma * distance**2)``. The default suits unit vectors.
    alphas : sequence of float, default=(0.03, 0.1, 0.3, 1.0)
        The penalties to choose from.
    n_components : int, default=2000
        The most rows on which the kernel is exact. Past it, time grows linearly.
    random_state : int or RandomState, optional
        Seeds the choice of those rows.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    kernel_ : Nystroem
    ridge_ : RidgeCV
        Its ``alpha_`` is the chosen penalty.
    sharpness_ : float
        The factor on the scores, before their softmax.

    Examples
    --------
    >>> from skfilm import KernelRidgeClassifier
    >>> model = KernelRidgeClassifier().fit([[1, 0], [0, 1]], ["awe", "fear"])
    >>> model.predict([[0.6, 0.8]]).tolist()
    ['fear']
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        gamma: float = 1.0,
        *,
        alphas: tuple[float, ...] = (0.03, 0.1, 0.3, 1.0),
        n_components: int = 2000,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.gamma = gamma
        self.alphas = alphas
        self.n_components = n_components
        self.random_state = random_state

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to one label a row."""
        X, self.classes_, targets = check_labelled(self, X, y, sample_weight)
        X, targets = X[targets.any(axis=1)], targets[targets.any(axis=1)]
        # A row's copies become one weighted row, and so are left out together.
        first, numbers = distinct_rows(X, targets.argmax(axis=1))
        weights = np.bincount(numbers, targets.sum(axis=1))
        X, indicators = X[first], np.sign(targets[first])

        self.kernel_ = Nystroem(
            gamma=self.gamma,
            n_components=min(self.n_components, len(X)),
            random_state=self.random_state,
        )
        # With a scorer, cv_results_ holds the leave-one-out predictions.
        self.ridge_ = RidgeCV(
            self.alphas, scoring="neg_mean_squared_error", store_cv_results=True
        )
        fit_weighted(self.ridge_, self.kernel_.fit_transform(X), indicators, weights)
        left_out = self.ridge_.cv_results_[
            ..., list(self.alphas).index(self.ridge_.alpha_)
        ]

        def log_loss(sharpness: float) -> float:
            log_chances = log_softmax(sharpness * left_out, axis=1)
            return -np.sum(weights @ (indicators * log_chances))

        self.sharpness_ = minimize_scalar(log_loss, bounds=_SHARPNESS_BOUNDS).x
        return self

    @plain_output
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probability of each class, in the order of ``classes_``."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        scores = self.ridge_.predict(self.kernel_.transform(X))
        return softmax(self.sharpness_ * scores, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
