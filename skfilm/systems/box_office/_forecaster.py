"""Fitting features and a learner, and measuring their errors on later films."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, check_memory, has_fit_parameter
from tqdm.auto import tqdm

from skfilm._dates import DAYS_A_YEAR, release_span
from skfilm._validation import TableInputMixin
from skfilm.systems._masking import blank_cells, undecided_copies

Array = NDArray[np.float64]

FEWEST_FILMS = 30
_CALIBRATION_SHARE = 0.2
_MOST_CALIBRATION_FILMS = 3000
# A small table gets more copies a film, as each kind of blank needs its examples.
_FEWEST_COPIES = 1500
_COPY_WEIGHT = 0.7


class Trial(NamedTuple):
    """Forecasts of the latest training films, by a model of the earlier ones.

    The films come first, then an undecided copy of each.
    """

    forecasts: Array
    ignorance: Array
    scores: Array
    is_copy: NDArray[np.bool_]


class Forecaster(TableInputMixin, BaseEstimator):
    """What the box-office regressor and classifier share.

    Both learn the normal score of a film's outcome. They first learn from the earlier
    films alone and forecast the latest fifth, which shows how wrong forecasts of the
    future are; then they learn from all.

    Parameters
    ----------
    features : transformer
        From the output of ``FilmColumns`` to numbers. It is given y as it is.
    learner : regressor
        From those numbers to normal scores.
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

    def _fit_twice(
        self, films: pd.DataFrame, y: Any, scores: Array, sample_weight: Any
    ) -> Trial:
        check_consistent_length(films, y, sample_weight)
        if len(films) < FEWEST_FILMS:
            raise ValueError(
                f"Got {len(films)} films, too few to learn from and calibrate on. "
                f"Give at least {FEWEST_FILMS}, and better a few hundred."
            )
        days = np.nan_to_num(release_span(films)[1], nan=-np.inf)
        order = np.lexsort((y, _fingerprints(films), days))
        films, y, scores, days = films.iloc[order], y[order], scores[order], days[order]
        weights = self._recency(days)
        if sample_weight is not None:
            weights *= np.asarray(sample_weight)[order]
        self.films_, self.outcomes_ = films, y

        rng = check_random_state(self.random_state)
        n_earlier = _calibration_start(days)
        with tqdm(
            total=2, desc="Calibrating, then fitting", disable=not self.verbose
        ) as bar:
            self._fit_first(n_earlier, scores, weights, rng)
            later = films.iloc[n_earlier:]
            rows = pd.concat([later, undecided_copies(later, rng)])
            trial = Trial(
                *self._forecast(rows),
                scores=np.tile(scores[n_earlier:], 2),
                is_copy=np.repeat([False, True], len(later)),
            )
            bar.update()
            self._fit_first(len(films), scores, weights, rng)
            bar.update()
        return trial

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

    def _recency(self, days: Array) -> Array:
        is_dated = np.isfinite(days)
        if self.half_life is None or not is_dated.any():
            return np.ones(len(days))
        # The reference is a high quantile, so that one mistyped year can't flatten all.
        present = np.quantile(days[is_dated], 0.98)
        ages = (
            present - np.where(is_dated, days, np.median(days[is_dated]))
        ) / DAYS_A_YEAR
        return np.exp2(-np.clip(ages / self.half_life, 0, 4))

    def _forecast(self, films: pd.DataFrame) -> tuple[Array, Array]:
        """Return each film's forecast score, and its signs that little is known."""
        check_is_fitted(self, "learner_")
        forecasts = self.learner_.predict(_dense(self.features_.transform(films)))
        return np.asarray(forecasts, dtype=float), _ignorance(films)


def _fit_features(
    features: Any, films: pd.DataFrame, y: Any, copies: pd.DataFrame
) -> tuple[Any, Any]:
    X = _dense(features.fit_transform(films, y))
    if len(copies) == 0:
        return features, X
    more = _dense(features.transform(copies))
    return features, pd.concat([X, more]) if isinstance(X, pd.DataFrame) else np.vstack(
        [X, more]
    )


def _dense(X: Any) -> Any:
    return X.toarray() if sparse.issparse(X) else X


def _ignorance(films: pd.DataFrame) -> Array:
    lacks_budget = films["budget"].isna() if "budget" in films else np.zeros(len(films))
    return np.column_stack([blank_cells(films).mean(axis=1), lacks_budget])


def _fingerprints(films: pd.DataFrame) -> NDArray[np.uint64]:
    """Hash each row, to order a day's films the same way however the table is sorted."""
    unread = ["imdb_id", "title", "collection", "poster"]
    cells = films.drop(columns=unread, errors="ignore").assign(constant=0)
    return pd.util.hash_pandas_object(cells.astype("str"), index=False).to_numpy()


def _calibration_start(days: Array) -> int:
    """Return where the latest films start, between two dates if a break is near."""
    wanted = len(days) - min(
        round(_CALIBRATION_SHARE * len(days)), _MOST_CALIBRATION_FILMS
    )
    start = int(np.searchsorted(days, days[wanted]))
    return start if start >= 0.4 * len(days) else wanted
