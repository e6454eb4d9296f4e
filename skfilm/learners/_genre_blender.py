"""A small network that turns genre scores into probabilities."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from skfilm.learners._genre_scores import SCORES_PER_GENRE
from skfilm.table._genre_matrix import as_genre_matrix

_BATCH_SIZE = 256
_LEARNING_RATE = 0.01
_SLOPE_PENALTY = 10.0
# One flag must be heard among dozens of standard scores.
_FLAG = 3.0


class _Weights(NamedTuple):
    shared_slope: np.ndarray  # blocks by 1
    own_slope: np.ndarray  # blocks by genres
    intercept: np.ndarray
    to_hidden: np.ndarray
    hidden_intercept: np.ndarray
    from_hidden: np.ndarray


class GenreBlender(ClassifierMixin, BaseEstimator):
    """Blend blocks of scores, each with one column a genre, into probabilities.

    A genre's log-odds is a weighted sum of its own scores, plus a hidden layer's view
    of all the scores. The weights of the sum are drawn toward those of the other
    genres, so a genre with five films borrows its calibration; an ordinary network
    would give up on it. The hidden layer learns which genres go together.

    Parameters
    ----------
    n_hidden : int, default=64
        The width of the hidden layer.
    alpha : float, default=40.0
        The L2 penalty on the hidden layer, against the loss summed over the films.
    mask_share : float, default=0.6
        The share of training rows in which each branch is blanked with a chance of a
        half. Untagged films often have fewer columns filled than tagged ones. A branch
        is blank if all its scores are 0.
    max_steps : int, default=1000
        The most steps of Adam, each on up to 256 films. A small table takes fewer.
    random_state : int, RandomState or None, default=None
        Seeds the weights and the batches.
    """

    # Tells MultiLabelThresholdClassifier to leave y's columns in line with the blocks.
    takes_constant_labels = True

    def __init__(
        self,
        n_hidden: int = 64,
        *,
        alpha: float = 40.0,
        mask_share: float = 0.6,
        max_steps: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.alpha = alpha
        self.mask_share = mask_share
        self.max_steps = max_steps
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        genres = as_genre_matrix(y).astype(np.float32)
        self.classes_ = np.arange(genres.shape[1])
        self.scaler_ = StandardScaler().fit(X)
        scores, is_blank = self._read(X)
        rng = check_random_state(self.random_state)
        self.weights_ = weights = self._first_weights(
            is_blank.shape[1], scores.shape[1], genres, rng
        )

        penalties = np.array([0, _SLOPE_PENALTY, 0, self.alpha, 0, self.alpha]) / len(
            genres
        )
        means = [np.zeros_like(part) for part in weights]
        squares = [np.zeros_like(part) for part in weights]
        n_steps = min(self.max_steps, max(200, len(genres) // 4))
        for step in range(1, n_steps + 1):
            rows = rng.randint(len(genres), size=min(_BATCH_SIZE, len(genres)))
            inputs = self._inputs(scores[rows], self._blank_more(is_blank[rows], rng))
            gradients = _gradients(weights, inputs, genres[rows])
            unbias = (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            rate = _LEARNING_RATE * (1 - step / n_steps) * unbias
            for part, gradient, penalty, mean, square in zip(
                weights, gradients, penalties.tolist(), means, squares, strict=True
            ):
                gradient += penalty * part
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                part -= rate * mean / (np.sqrt(square) + 1e-8)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        inputs = self._inputs(*self._read(X)).astype(np.float64)
        log_odds, _, _ = _forward(self.weights_, inputs)
        return expit(log_odds)

    def predict(self, X: Any) -> np.ndarray:
        return (self.predict_proba(X) >= 0.5).astype(np.int64)

    def _read(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return standard scores, and which of each film's branches are blank."""
        scores = np.asarray(self.scaler_.transform(X), dtype=np.float32)
        return scores, np.count_nonzero(self._by_branch(np.asarray(X)), axis=2) == 0

    def _by_branch(self, scores: np.ndarray) -> np.ndarray:
        """Return a view of the scores: films by branches by a branch's columns."""
        width = SCORES_PER_GENRE * len(self.classes_)
        n_branches = scores.shape[1] // width
        return scores[:, : n_branches * width].reshape(len(scores), n_branches, width)

    def _blank_more(
        self, is_blank: np.ndarray, rng: np.random.RandomState
    ) -> np.ndarray:
        is_chosen = rng.random((len(is_blank), 1)) < self.mask_share
        masked = is_blank | (is_chosen & (rng.random(is_blank.shape) < 0.5))
        return np.where(masked.all(axis=1, keepdims=True), is_blank, masked)

    def _inputs(self, scores: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
        """Put blank branches at the mean, and flag them for the hidden layer."""
        inputs = np.hstack([scores, _FLAG * is_blank], dtype=np.float32)
        self._by_branch(inputs[:, : scores.shape[1]])[is_blank] = 0
        return inputs

    def _first_weights(
        self,
        n_branches: int,
        n_scores: int,
        genres: np.ndarray,
        rng: np.random.RandomState,
    ) -> _Weights:
        n_films, n_genres = genres.shape
        n_blocks, width = SCORES_PER_GENRE * n_branches, n_scores + n_branches
        parts = (
            np.full((n_blocks, 1), 0.8) / n_blocks,
            np.zeros((n_blocks, n_genres)),
            logit((genres.sum(axis=0) + 0.5) / (n_films + 1)),
            rng.normal(0, 0.3 / np.sqrt(width), (width, self.n_hidden)),
            np.zeros(self.n_hidden),
            rng.normal(0, 0.05, (self.n_hidden, n_genres)),
        )
        return _Weights(*(part.astype(np.float32) for part in parts))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


def _forward(
    weights: _Weights, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    slopes = weights.shared_slope + weights.own_slope
    blocks = scores[:, : slopes.size].reshape(len(scores), *slopes.shape)
    hidden = np.maximum(scores @ weights.to_hidden + weights.hidden_intercept, 0)
    own = np.einsum("fbg,bg->fg", blocks, slopes)
    return own + weights.intercept + hidden @ weights.from_hidden, blocks, hidden


def _gradients(weights: _Weights, scores: np.ndarray, genres: np.ndarray) -> _Weights:
    """Return the gradients of the cross-entropy, averaged over the films."""
    log_odds, blocks, hidden = _forward(weights, scores)
    errors = (expit(log_odds) - genres) / len(genres)
    hidden_errors = (errors @ weights.from_hidden.T) * (hidden > 0)
    slopes = np.einsum("fbg,fg->bg", blocks, errors)
    return _Weights(
        slopes.sum(axis=1, keepdims=True),
        slopes,
        errors.sum(axis=0),
        scores.T @ hidden_errors,
        hidden_errors.sum(axis=0),
        hidden.T @ errors,
    )
