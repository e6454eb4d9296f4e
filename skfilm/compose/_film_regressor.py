"""Features and a learner, fitted on a film table in order of time."""

from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_consistent_length, gen_batches
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from skfilm._fitting import (
    all_or_nothing,
    check_weights,
    fit_weighted,
    plain_output,
    weight_parameter,
)
from skfilm.compose._budgets import budget_range, has_stray_budget, warn_of_budgets
from skfilm.compose._feature_sources import feature_sources
from skfilm.compose._listings import ListingRule
from skfilm.compose._slate_model import SlateModel
from skfilm.table._gc import collector_paused
from skfilm.table._slate import with_lists
from skfilm.table._targets import check_ratings
from skfilm.table._time import recency_weights, release_span, release_year
from skfilm.table._validation import TableInputMixin, check_has_films

Array = NDArray[np.float64]

FEWEST_FILMS = 30
# A batch's features take some tens of megabytes.
_ROWS_A_BATCH = 10_000
# Older films still count in the track records, and this keeps a huge table's fit quick.
_MOST_SLATE_FILMS = 12_000


class Scores(NamedTuple):
    """Forecasts on the learner's scale, and how unsettled each one is."""

    forecast: Array
    undecided_variance: Array
    is_undecided: NDArray[np.bool_]


class FilmRegressor(RegressorMixin, TableInputMixin, BaseEstimator):
    """Predict a number, such as a rating, for released films and for half-planned ones.

    X is the output of ``FilmColumns``. Recent films weigh more. A released film's row
    is read as it stands, so that a short list or a blank marks an obscure film. In any
    other row a blank is undecided, and a list holds only its first names. Those rows
    have their own copies of the learner, fitted to films as a slate would show them.

    Parameters
    ----------
    features : transformer
        From the table to numbers, such as a ``FilmFeatures``. It is given y as it is.
    learner : regressor
        From those numbers to the target.
    transformer : transformer, default=None
        Applied to y for the learner, and inverted for predictions.
    half_life : float or None, default=5.0
        The years over which a training film's weight halves.
    undecided : "auto" or bool, default="auto"
        Which rows are still being planned. With ``"auto"`` all are, except those that
        look like the training table's listings: they have a runtime, countries,
        languages and over five actors, as far as the table usually does, and no blank
        where it hardly ever has one. With False, the features may hold text.
    min_films : int, default=30
        Fewer training films are refused.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    features_, learner_, transformer_ : estimator
        The fitted copies.
    listing_rule_ : object
        Its ``fewest`` has the fewest names or values, by column, of a row that
        ``"auto"`` reads as it stands.
    budget_range_ : (float, float) or None
        A budget outside this draws a `BudgetWarning`. None if no film had a budget.
    films_ : DataFrame
        The training films, in order of time.
    outcomes_ : ndarray
        Their y.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> from skfilm import FilmColumns, FilmNumbers, FilmRegressor
    >>> from skfilm.datasets import make_films
    >>> films = make_films(100)
    >>> clean = FilmColumns().fit_transform(films)[["year", "budget", "cast"]]
    >>> model = FilmRegressor(FilmNumbers(), learner=Ridge())
    >>> slate = clean[:2].assign(budget=float("nan"))
    >>> model.fit(clean, films["rating"]).predict(slate).shape
    (2,)
    """

    outcome_name = "rating"
    __metadata_request__fit: ClassVar = {"sample_weight": True}
    __metadata_request__score: ClassVar = {"sample_weight": True}

    def __init__(
        self,
        features: Any,
        *,
        learner: Any,
        transformer: Any = None,
        half_life: float | None = 5.0,
        undecided: str | bool = "auto",
        min_films: int = FEWEST_FILMS,
        verbose: bool = False,
    ) -> None:
        self.features = features
        self.learner = learner
        self.transformer = transformer
        self.half_life = half_life
        self.undecided = undecided
        self.min_films = min_films
        self.verbose = verbose

    @all_or_nothing
    @plain_output
    def fit(self, X: Any, y: ArrayLike, sample_weight: Any = None) -> Self:
        """Learn from films and their outcomes. A film of no weight is left out."""
        films, outcomes = with_lists(X), check_ratings(y)
        rows = training_rows(films, outcomes, sample_weight, self.min_films)
        self._check_parameters(outcomes[rows])
        self.films_, self.outcomes_ = films.iloc[rows], outcomes[rows]
        films = self.films_.reset_index(drop=True)
        weights = check_weights(sample_weight, len(outcomes))[rows]
        weights *= recency_weights(release_span(films)[1], self.half_life)
        weights /= weights.mean()
        self.transformer_ = clone(self.transformer or FunctionTransformer())
        scores = np.ravel(self.transformer_.fit_transform(self.outcomes_[:, None]))
        self.budget_range_ = budget_range(films)
        self.listing_rule_ = ListingRule(films)
        self._next_year = np.fmax.reduce(release_year(films)) + 1

        is_weighted = sample_weight is not None or self.half_life is not None
        n_steps = 4 if self.undecided else 2
        with tqdm(total=n_steps, desc="Fitting", disable=not self.verbose) as bar:

            def learn(X: Any) -> Any:
                """Fit a learner to the features of the latest films, or of all."""
                bar.update()
                latest = slice(-len(X), None)
                own_weights = weights[latest] if is_weighted else None
                return fit_weighted(clone(self.learner), X, scores[latest], own_weights)

            self.features_ = clone(self.features)
            X = self._for_learner(self.features_.fit_transform(films, self.outcomes_))
            self.learner_ = learn(X)
            latest = slice(-_MOST_SLATE_FILMS, None)
            self.slate_model_: Any = self.undecided and SlateModel(
                films[latest],
                X[latest],
                scores[latest],
                weights[latest],
                describe=self._describe,
                sources=feature_sources(self.features_, films, X.shape[1]),
                learn=learn,
            )
            bar.update(n_steps - bar.n)
        return self

    def predict(self, X: Any, undecided: ArrayLike | None = None) -> Array:
        """Return each film's forecast, within the range of the training outcomes.

        ``undecided`` marks further rows as still being planned, whatever they hold.
        """
        scores = self.predict_scores(X, undecided).forecast
        forecasts = np.ravel(self.transformer_.inverse_transform(scores[:, None]))
        return forecasts.clip(self.outcomes_.min(), self.outcomes_.max())

    @plain_output
    @collector_paused()
    def predict_scores(self, X: Any, undecided: ArrayLike | None = None) -> Scores:
        """Return forecasts on the learner's scale, and the variance due to blanks."""
        check_is_fitted(self, "learner_")
        films = with_lists(X)
        check_has_films(films)
        is_stray = has_stray_budget(films, self.budget_range_)
        if is_stray.any():
            warn_of_budgets(films[is_stray], self.films_)
            films = films.assign(budget=films["budget"].mask(is_stray))
        is_undecided = self.is_undecided(films)
        if self.slate_model_:
            is_undecided |= is_stray | np.asarray(undecided, dtype=bool)

        forecasts, variances = np.zeros((2, len(films)))
        for rows in _batches(~is_undecided):
            listed = self._describe(films.iloc[rows])
            forecasts[rows] = np.ravel(self.learner_.predict(listed))
        for rows in _batches(is_undecided):
            forecasts[rows], variances[rows] = self.slate_model_.predict(
                self._dated(films.iloc[rows]), self._describe
            )
        return Scores(forecasts, variances, is_undecided)

    def is_undecided(self, X: Any) -> NDArray[np.bool_]:
        """Tell which rows are read as still being planned, not as they stand."""
        check_is_fitted(self, "learner_")
        if self.undecided == "auto":
            return ~self.listing_rule_.is_listing(with_lists(X))
        return np.full(len(X), self.undecided)

    def _check_parameters(self, outcomes: Array) -> None:
        if self.undecided not in ("auto", True, False):
            raise ValueError(
                f"undecided must be 'auto', True or False, not {self.undecided!r}."
            )
        if self.half_life is not None and weight_parameter(self.learner) is None:
            raise TypeError(
                f"{self.learner!r:.80} takes no sample_weight, so it can't weigh "
                "recent films up. Choose a learner that does, or set half_life=None."
            )
        if self.transformer is None and np.ptp(outcomes) == 0:
            raise ValueError(
                f"All {len(outcomes)} ratings are equal ({outcomes[0]:g}), so there is "
                "nothing to learn. Check that y is the public's mean rating."
            )

    def _dated(self, films: pd.DataFrame) -> pd.DataFrame:
        if "year" not in films:
            return films
        return films.assign(year=films["year"].fillna(self._next_year))

    def _describe(self, films: pd.DataFrame) -> Any:
        return self._for_learner(self.features_.transform(films.reset_index(drop=True)))

    def _for_learner(self, X: Any) -> Any:
        X = X.toarray() if sparse.issparse(X) else X
        return np.asarray(X, dtype=float) if self.undecided else X


def training_rows(
    films: pd.DataFrame, y: NDArray[Any], sample_weight: Any, fewest: int
) -> NDArray[np.intp]:
    """Return the positions of the films that have any weight, in order of time."""
    check_consistent_length(films, y)
    rows = np.flatnonzero(check_weights(sample_weight, len(y)))
    if len(rows) < fewest:
        raise ValueError(
            f"Got {len(rows)} films, too few to learn from. "
            f"Give at least {fewest}, and better a few hundred."
        )
    days = np.nan_to_num(release_span(films)[1], nan=-np.inf)
    return rows[np.lexsort((y[rows], _fingerprints(films)[rows], days[rows]))]


def _fingerprints(films: pd.DataFrame) -> NDArray[np.uint64]:
    """Hash each row, to order a day's films alike however the table is sorted."""
    unread = ["imdb_id", "title", "collection", "poster", "budget"]
    cells = films.drop(columns=unread, errors="ignore").assign(constant=0)
    batches = (cells.iloc[rows].astype("str") for rows in gen_batches(len(cells), 5000))
    return np.concatenate([pd.util.hash_pandas_object(b, index=False) for b in batches])


def _batches(is_chosen: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    rows = np.flatnonzero(is_chosen)
    return [rows[n : n + _ROWS_A_BATCH] for n in range(0, len(rows), _ROWS_A_BATCH)]
