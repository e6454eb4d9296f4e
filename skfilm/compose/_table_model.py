"""Features and a learner, fitted on a film table in order of time."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_consistent_length, gen_batches
from sklearn.utils.validation import check_is_fitted, check_memory, has_fit_parameter

from skfilm.compose._masking import undecided_copies
from skfilm.table._time import recency_weights, release_span
from skfilm.table._validation import TableInputMixin, check_has_films

Array = NDArray[np.float64]

FEWEST_FILMS = 30
# A small table gets more copies a film, as each kind of blank needs its examples.
_FEWEST_COPIES = 1500
_COPY_WEIGHT = 0.7


class TableModel(TableInputMixin, BaseEstimator):
    """The base of the models that need the table itself, not only its features.

    They weight recent films up, and also train on half-filled copies of films.

    Parameters
    ----------
    features : transformer
        From the output of ``FilmColumns`` to numbers. It is given y as it is.
    learner : regressor
        From those numbers to the target.
    half_life : float or None, default=5.0
        The years over which a training film's weight halves.
    undecided_share : float, default=0.25
        How many half-filled copies to train on, as a share of the films.
    memory : str or joblib.Memory, default=None
        Caches the fitted features, for searches over the learner's parameters.
    random_state : int, RandomState or None, default=None
        Seeds the copies.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    features_, learner_ : estimator
        The copies that were fitted on all films.
    films_ : DataFrame
        The training films, in order of time.
    outcomes_ : ndarray
        Their y.
    """

    def __init__(
        self,
        features: Any,
        *,
        learner: Any,
        half_life: float | None = 5.0,
        undecided_share: float = 0.25,
        memory: Any = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.features = features
        self.learner = learner
        self.half_life = half_life
        self.undecided_share = undecided_share
        self.memory = memory
        self.random_state = random_state
        self.verbose = verbose

    def _arrange(
        self, films: pd.DataFrame, y: Any, scores: Array, sample_weight: Any
    ) -> tuple[Array, Array, Array]:
        """Store the films in order of time; return their days, targets and weights."""
        check_consistent_length(films, y, sample_weight)
        if len(films) < FEWEST_FILMS:
            raise ValueError(
                f"Got {len(films)} films, too few to learn from. "
                f"Give at least {FEWEST_FILMS}, and better a few hundred."
            )
        days = np.nan_to_num(release_span(films)[1], nan=-np.inf)
        order = np.lexsort((y, _fingerprints(films), days))
        self.films_, self.outcomes_ = films.iloc[order], y[order]
        weights = recency_weights(days, self.half_life)
        if sample_weight is not None:
            weights *= np.asarray(sample_weight, dtype=float)
        return days[order], scores[order], weights[order]

    def _fit_first(
        self, n_films: int, scores: Array, weights: Array, rng: np.random.RandomState
    ) -> None:
        films = self.films_.iloc[:n_films]
        copied = self._rows_to_copy(films, rng)
        self.features_, X = check_memory(self.memory).cache(_fit_features)(
            clone(self.features),
            films,
            self.outcomes_[:n_films],
            undecided_copies(films.iloc[copied], rng),
        )
        weights = np.r_[weights[:n_films], _COPY_WEIGHT * weights[copied]]
        options = {"sample_weight": weights / weights.mean()}
        if not has_fit_parameter(self.learner, "sample_weight"):
            options = {}
        targets = np.r_[scores[:n_films], scores[copied]]
        self.learner_ = clone(self.learner).fit(X, targets, **options)

    def _rows_to_copy(
        self, films: pd.DataFrame, rng: np.random.RandomState
    ) -> NDArray[np.intp]:
        rows = np.arange(len(films))
        # Once the features are fitted, an undated film would see every later result.
        if (is_dated := ~np.isnan(release_span(films)[0])).any():
            rows = rows[is_dated]
        enough = min(max(len(rows), _FEWEST_COPIES), 4 * len(rows))
        return np.resize(rng.permutation(rows), round(self.undecided_share * enough))

    def _predict_scores(self, films: pd.DataFrame) -> Array:
        check_is_fitted(self, "learner_")
        check_has_films(films)
        X = _dense(self.features_.transform(_renumbered(films)))
        return np.asarray(self.learner_.predict(X), dtype=float)


def _fit_features(
    features: Any, films: pd.DataFrame, y: Any, copies: pd.DataFrame
) -> tuple[Any, Any]:
    X = _dense(features.fit_transform(_renumbered(films), y))
    if len(copies) == 0:
        return features, X
    stack = pd.concat if isinstance(X, pd.DataFrame) else np.vstack
    return features, stack([X, _dense(features.transform(_renumbered(copies)))])


def _renumbered(films: pd.DataFrame) -> pd.DataFrame:
    # A branch that passes through a sparse matrix loses the index, and under
    # set_output its frame would no longer line up with the others.
    return films.reset_index(drop=True)


def _dense(X: Any) -> Any:
    return X.toarray() if sparse.issparse(X) else X


def _fingerprints(films: pd.DataFrame) -> NDArray[np.uint64]:
    """Hash each row, to order a day's films alike however the table is sorted."""
    unread = ["imdb_id", "title", "collection", "poster"]
    cells = films.drop(columns=unread, errors="ignore").assign(constant=0)
    batches = (cells.iloc[rows].astype("str") for rows in gen_batches(len(cells), 5000))
    return np.concatenate([pd.util.hash_pandas_object(b, index=False) for b in batches])
