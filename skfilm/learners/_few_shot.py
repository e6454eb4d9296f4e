"""A classifier that starts from what the names of its classes mean."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import PredefinedSplit, check_cv
from sklearn.preprocessing import normalize
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing, plain_output
from skfilm.learners._labelled_rows import check_labelled, distinct_rows
from skfilm.table._names import name_key
from skfilm.text._prompts import as_label_texts, fill_templates

# From cosines to logits. SigLIP was trained with 117; on the first fold's training
# pictures of the emotions benchmark, 95 makes confidence match accuracy.
_LOGIT_SCALE = 95
# How far the names' weight may stray from 1. On those pictures it then falls to 0
# within five pictures a class, if the names are shuffled.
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
        ``ImageEmbedder("siglip")``. It is not kept. Without one, with vectors of
        another width or with numbers as labels, only the rows are learnt from.
    templates : sequence of str, default=("a photo of {}",)
        Prompts, in which ``{}`` stands for a class's name.
    descriptions : dict, optional
        Further prompts, one or several, for the classes that it names.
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
        names = self._name_coefficients({})
        if names is None or names.shape[1] != X.shape[1]:
            names = np.zeros((len(self.classes_), X.shape[1]))
        name_weight, coef, intercept = _fit_logistic(X, targets, names, self.C)
        sharpness = self._calibrate(X, targets, names)
        self.coef_, self.intercept_ = sharpness * coef, sharpness * intercept
        self.name_weight_ = name_weight if names.any() else 0.0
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
        if (names := self._name_coefficients(described)) is None:
            raise ValueError("Without rows, a text_encoder must read the class names.")
        self.coef_, self.intercept_ = names, np.zeros(len(names))
        self.name_weight_, self.n_features_in_ = 1.0, names.shape[1]
        vars(self).pop("feature_names_in_", None)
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

    @plain_output
    def _name_coefficients(self, given: dict[str, list[str]]) -> np.ndarray | None:
        """Return the coefficients that the names alone give, if they mean anything."""
        if self.text_encoder is None or not isinstance(self.classes_[0], str):
            return None
        described = {
            name_key(str(label)): [texts] if isinstance(texts, str) else list(texts)
            for label, texts in (self.descriptions or {}).items()
        }
        prompts = [
            given.get(label)
            or fill_templates(self.templates, label)
            + described.get(name_key(label), [])
            for label in map(str, self.classes_)
        ]
        if not any(prompts):
            return None
        encoder = clone(self.text_encoder).fit([t for own in prompts for t in own])
        has_prompts = np.array([bool(own) for own in prompts])
        means = normalize(
            [np.mean(encoder.transform(own), axis=0) for own in prompts if own]
        )
        coefficients = np.zeros((len(prompts), means.shape[1]))
        coefficients[has_prompts] = _LOGIT_SCALE * (means - means.mean(axis=0))
        return coefficients

    def _calibrate(
        self, X: np.ndarray, targets: np.ndarray, names: np.ndarray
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
            _, coef, intercept = _fit_logistic(X[train], targets[train], names, self.C)
            logits.append(X[test] @ coef.T + intercept)
            # The final model has seen every class, so a fold is judged on its own.
            truths.append(targets[test] * targets[train].any(axis=0))
        held_out, truth = np.vstack(logits), np.vstack(truths)

        def loss(log_sharpness: float) -> float:
            fit = np.sum(truth * log_softmax(np.exp(log_sharpness) * held_out, axis=1))
            return (log_sharpness / _LOG_SHARPNESS_SPREAD) ** 2 / 2 - fit

        return np.exp(minimize_scalar(loss, bounds=(-5, 3)).x)


def _fit_logistic(
    X: np.ndarray, targets: np.ndarray, names: np.ndarray, C: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the names' weight, and the coefficients and intercepts that include them.

    ``targets`` holds each row's weight in its class's column. Every parameter is
    counted in its prior's spreads, so the penalty is half their sum of squares.
    """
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
