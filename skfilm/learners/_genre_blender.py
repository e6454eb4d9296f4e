"""A small network that turns genre scores into probabilities."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from skfilm._fitting import all_or_nothing, check_weights, plain_output
from skfilm.table._genre_matrix import as_genre_matrix

# Chosen on the English and Chinese training films.
_BATCH_SIZE = 256
_LEARNING_RATE = 0.01
_SLOPE_PENALTY = 10.0
# One flag must be heard among dozens of standard scores.
_FLAG = 3.0


class _Weights(NamedTuple):
    shared_slope: np.ndarray  # scores of a genre by 1
    own_slope: np.ndarray  # scores of a genre by genres
    intercept: np.ndarray
    to_hidden: np.ndarray
    hidden_intercept: np.ndarray
    from_hidden: np.ndarray


class GenreBlender(ClassifierMixin, BaseEstimator):
    """Blend blocks of genre scores, such as ``GenreScores`` gives, into probabilities.

    A genre's log-odds is a weighted sum of its own scores, plus a hidden layer's view
    of all the scores. The weights of the sum are drawn toward those of the other
    genres, so a genre with five films borrows its calibration; an ordinary network
    would give up on it. The hidden layer learns which genres go together.

    Parameters
    ----------
    blocks : sequence of str or slice, default=()
        The columns of X that are scores. Each block is one or more runs of a column a
        genre. A name, such as ``"text"``, stands for a frame's columns that start with
        ``text__``, if it has any. Only the hidden layer reads the other columns.
    n_hidden : int, default=64
        The width of the hidden layer.
    alpha : float, default=40.0
        The L2 penalty on the hidden layer, against the loss summed over the films.
    mask_share : float, default=0.6
        The share of training rows in which each block is blanked with a chance of a
        half. Untagged films often have fewer columns filled than tagged ones. A block
        is blank if all its scores are 0.
    max_steps : int, default=1000
        The most steps of Adam, each on up to 256 films. A small table takes fewer.
    random_state : int, RandomState or None, default=None
        Seeds the weights and the batches.

    Attributes
    ----------
    blocks_ : list of ndarray
        The positions in X of each block that was found.
    classes_ : ndarray of shape (n_genres,)
        The column numbers of y.

    Examples
    --------
    >>> from skfilm import GenreBlender
    >>> scores, genres = [[2.0, -1.0], [-1.0, 3.0]] * 20, [[1, 0], [0, 1]] * 20
    >>> blender = GenreBlender([slice(0, 2)], random_state=0).fit(scores, genres)
    >>> blender.predict([[2, -1]])
    array([[1, 0]])
    """

    # Tells MultiLabelThresholdClassifier to leave y's columns in line with the blocks.
    takes_constant_labels = True

    def __init__(
        self,
        blocks: Sequence[str | slice] = (),
        *,
        n_hidden: int = 64,
        alpha: float = 40.0,
        mask_share: float = 0.6,
        max_steps: int = 1000,
        random_state: Any = None,
    ) -> None:
        self.blocks = blocks
        self.n_hidden = n_hidden
        self.alpha = alpha
        self.mask_share = mask_share
        self.max_steps = max_steps
        self.random_state = random_state

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the scores X and an indicator matrix y."""
        X = validate_data(self, X)
        genres = as_genre_matrix(y).astype(np.float32)
        check_consistent_length(X, genres)
        importance = check_weights(sample_weight, len(X))
        X, genres = X[importance > 0], genres[importance > 0]
        importance = importance[importance > 0]
        importance = (importance / importance.mean()).astype(np.float32)
        self.classes_ = np.arange(genres.shape[1])
        self.blocks_ = self._find_blocks()
        self.scaler_ = StandardScaler().fit(X)
        scores, is_blank = self._read(X)
        rng = check_random_state(self.random_state)
        self.weights_ = weights = self._first_weights(genres, rng)

        penalties = np.array([0, _SLOPE_PENALTY, 0, self.alpha, 0, self.alpha]) / len(
            genres
        )
        means = [np.zeros_like(part) for part in weights]
        squares = [np.zeros_like(part) for part in weights]
        n_steps = min(self.max_steps, max(200, len(genres) // 4))
        for step in range(1, n_steps + 1):
            rows = rng.randint(len(genres), size=min(_BATCH_SIZE, len(genres)))
            inputs = self._inputs(scores[rows], self._blank_more(is_blank[rows], rng))
            gradients = _gradients(weights, inputs, genres[rows], importance[rows])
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

    @plain_output
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return one array of probabilities, films by genres."""
        check_is_fitted(self)
        inputs = self._inputs(*self._read(validate_data(self, X, reset=False)))
        log_odds, _, _ = _forward(self.weights_, inputs.astype(np.float64))
        return expit(log_odds)

    def predict(self, X: Any) -> np.ndarray:
        """Return an indicator matrix of the genres that are likelier than not."""
        return (self.predict_proba(X) >= 0.5).astype(np.int64)

    def _find_blocks(self) -> list[np.ndarray]:
        positions, found = np.arange(self.n_features_in_), []
        for block in self.blocks:
            if not isinstance(block, str):
                found.append(positions[block])
            elif hasattr(self, "feature_names_in_"):
                names = self.feature_names_in_
                found.append(positions[[n.startswith(f"{block}__") for n in names]])
            else:
                raise ValueError(
                    f"blocks names {block!r}, but X has no column names. Give slices, "
                    "or a frame, as FilmFeatures(as_frame=True) does."
                )
            if len(found[-1]) % len(self.classes_):
                raise ValueError(
                    f"The block {block!r} has {len(found[-1])} columns, which is no "
                    f"multiple of the {len(self.classes_)} genres. End its branch with "
                    "GenreScores, or take it out of blocks."
                )
        return [block for block in found if len(block)]

    def _read(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return standard scores, the blocks' first, and which blocks are blank."""
        is_blank = np.empty((len(X), len(self.blocks_)), dtype=bool)
        for number, block in enumerate(self.blocks_):
            is_blank[:, number] = ~X[:, block].any(axis=1)
        order = pd.unique(np.concatenate([*self.blocks_, np.arange(X.shape[1])]))
        return self.scaler_.transform(X).astype(np.float32).take(
            order, axis=1
        ), is_blank

    def _blank_more(
        self, is_blank: np.ndarray, rng: np.random.RandomState
    ) -> np.ndarray:
        is_chosen = rng.random((len(is_blank), 1)) < self.mask_share
        masked = is_blank | (is_chosen & (rng.random(is_blank.shape) < 0.5))
        return np.where(masked.all(axis=1, keepdims=True), is_blank, masked)

    def _inputs(self, scores: np.ndarray, is_blank: np.ndarray) -> np.ndarray:
        """Put blank blocks at the mean, and flag them for the hidden layer."""
        inputs = np.hstack([scores, _FLAG * is_blank], dtype=np.float32)
        widths = np.array([len(block) for block in self.blocks_], dtype=int)
        inputs[:, : widths.sum()] *= ~is_blank.repeat(widths, axis=1)
        return inputs

    def _first_weights(
        self, genres: np.ndarray, rng: np.random.RandomState
    ) -> _Weights:
        n_films, n_genres = genres.shape
        n_scores = sum(map(len, self.blocks_)) // n_genres
        width = self.n_features_in_ + len(self.blocks_)
        parts = (
            np.full((n_scores, 1), 0.8 / max(n_scores, 1)),
            np.zeros((n_scores, n_genres)),
            logit((genres.sum(axis=0) + 0.5) / (n_films + 1)),
            rng.normal(0, 0.3 / np.sqrt(width), (width, self.n_hidden)),
            np.zeros(self.n_hidden),
            rng.normal(0, 0.05, (self.n_hidden, n_genres)),
        )
        return _Weights(*(part.astype(np.float32) for part in parts))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        tags.target_tags.single_output = False
        tags.target_tags.multi_output = True
        return tags


def _forward(
    weights: _Weights, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    slopes = weights.shared_slope + weights.own_slope
    blocks = scores[:, : slopes.size].reshape(len(scores), *slopes.shape)
    hidden = np.maximum(scores @ weights.to_hidden + weights.hidden_intercept, 0)
    own = np.einsum("fbg,bg->fg", blocks, slopes)
    return own + weights.intercept + hidden @ weights.from_hidden, blocks, hidden


def _gradients(
    weights: _Weights, scores: np.ndarray, genres: np.ndarray, importance: np.ndarray
) -> _Weights:
    """Return the gradients of the cross-entropy, averaged over the films."""
    log_odds, blocks, hidden = _forward(weights, scores)
    errors = (expit(log_odds) - genres) * importance[:, None] / len(genres)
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
