"""A classifier that starts from what the names of its classes mean."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import PredefinedSplit, check_cv
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing
from skfilm.learners._class_names import as_coefficients, match_meanings, read_prompts
from skfilm.learners._labelled_rows import check_labelled, distinct_rows
from skfilm.table._names import name_key
from skfilm.text._prompts import as_label_texts, fill_templates

# How far the names' weight may stray from 1. On the first fold's training pictures of
# the emotions benchmark, it then falls to 0 within five a class if names are shuffled.
_NAME_WEIGHT_SPREAD = 0.3
# The prior's spread of the log of the sharpness, which rows that never overlap need.
_LOG_SHARPNESS_SPREAD = 0.5


class FewShotClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression that is shrunk towards the class names' vectors, not zero.

    X holds unit vectors from an image-text model, whose text side is ``text_encoder``.
    A handful of rows a class is then enough, and :meth:`fit_names` needs none. The
    weight of the names is learnt, so misleading ones do little harm. Held-out rows
    calibrate the probabilities.

    Parameters
    ----------
    text_encoder : transformer, optional
        It puts texts among the rows of X, as ``SentenceEncoder("siglip")`` does for
        ``ImageEmbedder("siglip")``. It is not kept. Without one, or with vectors of
        another width, only the rows are learnt from.
    templates : sequence of str, default=("a photo of {}",)
        Prompts, in which ``{}`` stands for a class's name.
    descriptions : dict, optional
        Further prompts, one or several, for the classes that it names. Where the labels
        are numbers, as ``cross_val_predict`` makes them, each class starts from the one
        of these that best fits its training rows.
    C : float, default=10.0
        The inverse of the penalty, as in ``LogisticRegression``.
    cv : int or cross-validation splitter, default=5
        The folds for calibration. A number keeps a row's copies in one fold.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    coef_ : ndarray of shape (n_classes, n_features)
    intercept_ : ndarray of shape (n_classes,)
    name_weight_ : float
        About 1 if the names describe the rows, and 0 if they say nothing.

    Examples
    --------
    >>> from skfilm import FewShotClassifier
    >>> model = FewShotClassifier().fit([[1, 0], [0, 1]], ["awe", "fear"])
    >>> model.predict([[0.6, 0.8]]).tolist()
    ['fear']
    """

    __metadata_request__fit: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        text_encoder: Any = None,
        *,
        templates: Sequence[str] = ("a photo of {}",),
        descriptions: Mapping[Any, str | Sequence[str]] | None = None,
        C: float = 10.0,
        cv: Any = 5,
    ) -> None:
        self.text_encoder = text_encoder
        self.templates = templates
        self.descriptions = descriptions
        self.C = C
        self.cv = cv

    @all_or_nothing
    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to one label a row."""
        check_scalar(self.C, "C", Real, min_val=0, include_boundaries="neither")
        X, self.classes_, targets = check_labelled(self, X, y, sample_weight)
        meanings, is_matched = self._meanings(X.shape[1])
        solve = partial(
            _fit_logistic, meanings=meanings, is_matched=is_matched, C=self.C
        )
        name_weight, coef, intercept = solve(X, targets)
        sharpness = self._calibrate(X, targets, solve)
        self.coef_, self.intercept_ = sharpness * coef, sharpness * intercept
        self.name_weight_ = name_weight if meanings.any() else 0.0
        return self

    @all_or_nothing
    def fit_names(self, labels: Iterable[str]) -> Self:
        """Fit to a list of names, or a dict of their descriptions, with no rows."""
        described = as_label_texts(labels)
        self.classes_ = np.unique(list(described))
        if len(self.classes_) < 2:
            raise ValueError(
                f"labels={self.classes_.tolist()} leaves no choice. Give two or more."
            )
        if self.text_encoder is None:
            raise ValueError("Without rows, a text_encoder must read the class names.")
        prompts = [described[name] or self._prompts(name) for name in self.classes_]
        self.coef_ = as_coefficients(read_prompts(self.text_encoder, prompts))
        self.intercept_ = np.zeros(len(self.classes_))
        self.name_weight_, self.n_features_in_ = 1.0, self.coef_.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probability of each class, in the order of ``classes_``."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return softmax(X @ self.coef_.T + self.intercept_, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """Return the likeliest class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _prompts(self, label: Any) -> list[str]:
        prompts = (
            fill_templates(self.templates, label) if isinstance(label, str) else []
        )
        for name, texts in (self.descriptions or {}).items():
            if name_key(str(name)) == name_key(str(label)):
                prompts += [texts] if isinstance(texts, str) else texts
        return prompts

    def _meanings(self, width: int) -> tuple[np.ndarray, bool]:
        """Return the vectors of the names, and whether each is its class's own."""
        prompts = [self._prompts(label) for label in self.classes_]
        if not (is_matched := any(prompts)):
            prompts = [self._prompts(name) for name in self.descriptions or ()]
        if self.text_encoder is not None and any(prompts):
            meanings = read_prompts(self.text_encoder, prompts)
            if meanings.shape[1] == width:
                return meanings, is_matched
        return np.zeros((len(self.classes_), width)), True

    def _calibrate(
        self, X: np.ndarray, targets: np.ndarray, solve: Callable[..., Any]
    ) -> float:
        """Return the factor on the logits that best suits held-out rows."""
        codes, is_used = targets.argmax(axis=1), targets.any(axis=1)
        if isinstance(self.cv, Integral):
            check_scalar(self.cv, "cv", Integral, min_val=2)
            # Dealt out in the order of their classes, so a class may have any size.
            folds = np.full(len(X), -1)
            folds[is_used] = distinct_rows(X[is_used], codes[is_used])[1] % self.cv
            splitter = PredefinedSplit(folds)
        else:
            splitter = check_cv(self.cv)
        logits, truths = [], []
        for train, test in splitter.split(X, codes):
            _, coef, intercept = solve(X[train], targets[train])
            logits.append(X[test] @ coef.T + intercept)
            # The final model has seen every class, so a fold is judged on its own.
            truths.append(targets[test] * targets[train].any(axis=0))
        held_out, truth = np.vstack(logits), np.vstack(truths)

        def loss(log_sharpness: float) -> float:
            fit = np.sum(truth * log_softmax(np.exp(log_sharpness) * held_out, axis=1))
            return (log_sharpness / _LOG_SHARPNESS_SPREAD) ** 2 / 2 - fit

        return np.exp(minimize_scalar(loss, bounds=(-5, 3)).x)


def _fit_logistic(
    X: np.ndarray, targets: np.ndarray, meanings: np.ndarray, is_matched: bool, C: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the names' weight, and the coefficients and intercepts that include them.

    ``targets`` holds each row's weight in its class's column. Every parameter is
    counted in its prior's spreads, so the penalty is half their sum of squares.
    """
    names = as_coefficients(
        meanings if is_matched else match_meanings(meanings, X, targets)
    )
    weights = targets.sum(axis=1)
    total = weights.sum() or 1.0
    centre = weights @ X / total
    rows = np.sqrt(C) * np.column_stack([X - centre, np.ones(len(X))])
    by_name = X @ names.T

    def unpack(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        name_weight = 1 + _NAME_WEIGHT_SPREAD * parameters[0]
        return name_weight, parameters[1:].reshape(len(names), -1)

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        name_weight, learnt = unpack(parameters)
        log_chances = log_softmax(name_weight * by_name + rows @ learnt.T, axis=1)
        errors = weights[:, None] * np.exp(log_chances) - targets
        slopes = np.append(
            _NAME_WEIGHT_SPREAD * np.sum(errors * by_name), errors.T @ rows
        )
        loss = parameters @ parameters / 2 - np.sum(targets * log_chances)
        return loss, slopes + parameters

    start = np.zeros(1 + len(names) * rows.shape[1])
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x
    name_weight, learnt = unpack(best)
    coef, intercept = np.sqrt(C) * learnt[:, :-1], np.sqrt(C) * learnt[:, -1]
    return name_weight, name_weight * names + coef, intercept - coef @ centre
