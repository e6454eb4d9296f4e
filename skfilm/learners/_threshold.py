"""From probabilities to labels."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.utils import (
    Tags,
    _safe_indexing,
    check_consistent_length,
    check_scalar,
    get_tags,
    indexable,
)
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing, check_weights, fit_weighted
from skfilm.learners._cutoffs import Metric, check_metric, tune_cutoffs
from skfilm.learners._folds import held_out_folds
from skfilm.table._genre_matrix import as_genre_matrix
from skfilm.table._repeats import first_listings


class MultiLabelThresholdClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """Give a film each label whose probability reaches a cut-off.

    y is an indicator matrix, films by labels. A label that no training film has, or
    that all have, keeps its column, with a probability of 0 or 1.

    Parameters
    ----------
    estimator : classifier
        It needs ``predict_proba``. One that takes no multi-label target is fitted once
        a label.
    threshold : "tuned", float or array-like of shape (n_labels,), default="tuned"
        ``"tuned"`` chooses each label's cut-off from out-of-fold probabilities. Numbers
        are used as they are.
    metric : str or callable, default="f1"
        What tuning maximises: ``"f1_micro"``, ``"f1_macro"``, ``"f1"`` (the mean of
        those two), ``"accuracy"`` (of single labels), ``"balanced_accuracy"``, or a
        function ``metric(y_true, y_pred)`` of one label's column.
    shrinkage : float, default=30
        A label with this many training films gets the mean of its own best cut-off and
        the best one for all labels. A rarer label stays nearer the shared one.
    at_least_one : bool, default=False
        Whether a film that reaches no cut-off gets its likeliest label.
    drop_repeats : bool, default=False
        Whether a row that is listed again, with the same labels, is learnt from once.
    cv : int or cross-validation splitter, default=3
        The folds for tuning. A number gives shuffled folds; a forward split such as
        ``TemporalSplit`` works too.
    n_jobs : int, default=None
        How many folds to fit at once.
    random_state : int, RandomState or None, default=0
        Seeds the folds.

    Attributes
    ----------
    estimator_ : classifier or None
        Fitted on all the films. None if no label varies.
    thresholds_ : ndarray of shape (n_labels,)
        Each label's cut-off.
    classes_ : ndarray of shape (n_labels,)
        The column names of y if it is a frame, else its column numbers.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from skfilm import MultiLabelThresholdClassifier
    >>> X, y = [[0], [1], [4], [5]], [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> model = MultiLabelThresholdClassifier(LogisticRegression(), threshold=0.3)
    >>> model.fit(X, y).predict([[0], [2.5]]).tolist()
    [[1, 0], [1, 1]]
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        estimator: Any,
        *,
        threshold: Any = "tuned",
        metric: Metric = "f1",
        shrinkage: float = 30,
        at_least_one: bool = False,
        drop_repeats: bool = False,
        cv: Any = 3,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.metric = metric
        self.shrinkage = shrinkage
        self.at_least_one = at_least_one
        self.drop_repeats = drop_repeats
        self.cv = cv
        self.n_jobs = n_jobs
        self.random_state = random_state

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the estimator and, if asked, tune the cut-offs."""
        labels = as_genre_matrix(y)
        check_consistent_length(X, labels)
        if not hasattr(self.estimator, "predict_proba"):
            raise TypeError(
                f"{self.estimator!r} has no predict_proba. Choose a classifier that "
                "has, or wrap it in CalibratedClassifierCV."
            )
        (X,), weights = indexable(X), check_weights(sample_weight, len(labels))
        rows = np.flatnonzero(weights)
        if self.drop_repeats:
            firsts = first_listings(_safe_indexing(X, rows), labels[rows])
            rows = rows[np.unique(firsts)]
        if isinstance(self.threshold, str) and self.threshold == "tuned":
            self.thresholds_ = self._tune(X, labels, weights, rows)
        else:
            self.thresholds_ = self._fixed_thresholds(labels.shape[1])
        self._fit_estimator(X, labels, weights, rows)
        self.classes_ = np.array(getattr(y, "columns", range(labels.shape[1])))
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return one array of probabilities, films by labels."""
        check_is_fitted(self, "estimator_")
        n_films = X.shape[0] if hasattr(X, "shape") else len(X)
        probabilities = np.tile(self._shares, (n_films, 1))
        if self.estimator_ is not None:
            learnt = self.estimator_.predict_proba(X)
            if isinstance(learnt, list):
                learnt = np.column_stack([pair[:, 1] for pair in learnt])
            # A single label comes back as two columns: no, and yes.
            probabilities[:, self._learnt] = learnt[:, -self._learnt.sum() :]
        return np.where(self._shares % 1 == 0, self._shares, probabilities)

    def predict(self, X: Any) -> np.ndarray:
        """Return an indicator matrix, films by labels."""
        probabilities = self.predict_proba(X)
        chosen = probabilities >= self.thresholds_
        if self.at_least_one:
            empty = ~chosen.any(axis=1)
            chosen[empty, probabilities[empty].argmax(axis=1)] = True
        return chosen.astype(np.int64)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return micro-averaged F1, as few films have every label right."""
        truth = as_genre_matrix(y)
        if sample_weight is not None:
            sample_weight = np.repeat(sample_weight, truth.shape[1])
        return f1_score(
            truth.ravel(),
            self.predict(X).ravel(),
            sample_weight=sample_weight,
            zero_division=0,
        )

    def _fit_estimator(
        self, X: Any, labels: np.ndarray, weights: Any, rows: np.ndarray
    ) -> Self:
        if len(rows) < len(labels):
            X, labels, weights = _safe_indexing(X, rows), labels[rows], weights[rows]
        weights = _unless_ones(weights)
        self._shares = labels.mean(axis=0)
        estimator = clone(self.estimator)
        # Most classifiers refuse a label that never varies.
        takes_all = getattr(estimator, "takes_constant_labels", False)
        self._learnt = (self._shares % 1 != 0) | takes_all
        labels = labels[:, self._learnt]
        if labels.shape[1] == 0:
            self.estimator_ = None
            return self
        if labels.shape[1] == 1 and get_tags(estimator).target_tags.single_output:
            labels = labels[:, 0]
        elif not _is_multi_label(estimator):
            # Only the second hands weights on, unless metadata routing is enabled.
            each = OneVsRestClassifier if weights is None else MultiOutputClassifier
            estimator = each(estimator)
        self.estimator_ = fit_weighted(estimator, X, labels, weights)
        return self

    def _tune(
        self, X: Any, labels: np.ndarray, weights: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        check_metric(self.metric)
        check_scalar(self.shrinkage, "shrinkage", Real, min_val=0)
        folds = held_out_folds(self.cv, X, labels, rows, self.random_state)
        probabilities = Parallel(n_jobs=self.n_jobs)(
            delayed(_predict_fold)(clone(self), X, labels, weights, *fold)
            for fold in folds
        )
        tested = np.concatenate([test for _, test in folds])
        return tune_cutoffs(
            labels[tested],
            np.vstack(probabilities),
            self.metric,
            self.shrinkage,
            _unless_ones(weights[tested]),
        )

    def _fixed_thresholds(self, n_labels: int) -> np.ndarray:
        thresholds = np.asarray(self.threshold)
        if (
            thresholds.dtype.kind not in "iuf"
            or thresholds.shape not in ((), (n_labels,))
            or not np.all((thresholds >= 0) & (thresholds <= 1))
        ):
            raise ValueError(
                f"threshold={self.threshold!r} is not valid. Pass 'tuned', a number "
                f"from 0 to 1, or one such number for each of the {n_labels} labels."
            )
        return np.full(n_labels, thresholds, dtype=float)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        tags.target_tags.single_output = False
        tags.target_tags.multi_output = True
        return tags


def _unless_ones(weights: np.ndarray) -> np.ndarray | None:
    """Return None for ones, which any estimator or metric can do without."""
    return None if (weights == 1).all() else weights


def _is_multi_label(estimator: Any) -> bool:
    tags = get_tags(estimator)
    if tags.target_tags.multi_output or isinstance(estimator, OneVsRestClassifier):
        return True
    return tags.classifier_tags is not None and tags.classifier_tags.multi_label


def _predict_fold(
    model: MultiLabelThresholdClassifier,
    X: Any,
    labels: np.ndarray,
    weights: Any,
    train: np.ndarray,
    test: np.ndarray,
) -> np.ndarray:
    model._fit_estimator(X, labels, weights, train)
    return model.predict_proba(_safe_indexing(X, test))
