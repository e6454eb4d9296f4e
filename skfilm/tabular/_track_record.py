"""The past results of a film's people, studios and collection."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_consistent_length, check_scalar
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._names import Credits, numbered, read_credits
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._sequels import stated_sequels
from skfilm.table._time import (
    DAYS_A_YEAR,
    MARGIN_DAYS,
    halvings,
    knowledge_cutoffs,
    release_span,
)
from skfilm.table._validation import (
    TableInputMixin,
    as_column,
    as_column_names,
    as_frame,
    as_numbers,
)
from skfilm.tabular._ledger import Ledger

CREDIT_COLUMNS = (*LIST_COLUMNS, "collection")
STATISTICS = (
    "mean",
    "pooled",
    "lead",
    "strongest",
    "weakest",
    "best",
    "latest",
    "experience",
    "known",
    "idle_years",
)
_LONGEST_IDLE_YEARS = 20


class TrackRecord(TableInputMixin, TransformerMixin, BaseEstimator):
    """Describe each film by how its names' earlier films did.

    A film sees only the results of training films that opened more than
    ``margin_days`` before it: never its own, a same-day film's or a later one's,
    through `fit_transform` or `transform`. A film with only a year sees earlier years.
    An undated film comes after all the training films in `transform`; in `fit` it
    neither gives nor gets a record.

    Results are measured from the average of all earlier films, so zero is "ordinary,
    or unknown". A name's record is the mean of its results, with old films fading and
    short careers shrunk towards zero. Each column gives:

    - ``mean``, ``lead``, ``strongest``, ``weakest``: the mean record of the film's
      names, the first name's, the highest and the lowest;
    - ``pooled``: the record of all their films together;
    - ``best``, ``latest``: the best result of any, and the mean of their latest;
    - ``experience``, ``known``: the mean of ln(1 + their number of recent films), and
      the share of them with any film;
    - ``idle_years``: the time since any of them had a film out, at most 20.

    Parameters
    ----------
    columns : str or sequence of str, default=None
        The columns of names. By default, the film table's list columns and
        ``collection``, where X has them. X also needs ``release_date`` or ``year``.
    target_transform : "log", callable or None, default=None
        Applied to each y on its own before averaging. Use ``"log"`` for revenue.
    relative_to : str, default=None
        A column, such as ``"budget"``, that is transformed in the same way and taken
        from each result. A film that lacks it, or y, gives no result.
    margin_days : int, default=30
        How long after its release a film's result counts as known.
    half_life : float, default=6.0
        The years over which a film's weight halves.
    shrinkage : float, default=1.0
        How many average films are mixed into each name's record.
    leads_only : bool, default=False
        Whether only the first name of each cell counts, in results and in records.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import TrackRecord
    >>> films = pd.DataFrame({"year": [2000, 2000, 2001], "studios": ["A", "B", "A"]})
    >>> history = TrackRecord().set_output(transform="pandas")
    >>> history.fit_transform(films, [9.0, 5.0, 1.0])[["studios_mean", "studios_best"]]
       studios_mean  studios_best
    0           0.0           0.0
    1           0.0           0.0
    2           1.0           2.0
    """

    def __init__(
        self,
        columns: str | Sequence[str] | None = None,
        *,
        target_transform: str | Callable | None = None,
        relative_to: str | None = None,
        margin_days: int = MARGIN_DAYS,
        half_life: float = 6.0,
        shrinkage: float = 1.0,
        leads_only: bool = False,
    ) -> None:
        self.columns = columns
        self.target_transform = target_transform
        self.relative_to = relative_to
        self.margin_days = margin_days
        self.half_life = half_life
        self.shrinkage = shrinkage
        self.leads_only = leads_only

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Credit each dated film's result y to its names."""
        check_scalar(self.margin_days, "margin_days", Real, min_val=0)
        check_scalar(self.half_life, "half_life", Real, min_val=0.25)
        check_scalar(self.shrinkage, "shrinkage", Real, min_val=0)
        films = as_frame(X)
        self.columns_ = self._find_columns(films)
        results = self._results(films, y)
        _, days = release_span(films)
        counts = ~np.isnan(days + results)
        days, results = days[counts], results[counts]
        weights = self._weight(days)

        self._market = Ledger(np.zeros(len(days), np.int64), days, weights, results)
        self._numbers, self._ledgers = {}, {}
        for column in self.columns_:
            credits = self._counted(read_credits(films[column][counts]))
            rows = credits.rows
            self._numbers[column] = numbered(credits.names)
            self._ledgers[column] = Ledger(
                credits.codes, days[rows], weights[rows], results[rows]
            )
        return self

    def fit_transform(self, X: Any, y: Any) -> NDArray[np.float64]:
        """Fit, and return each training film's record as of its own release."""
        return self.fit(X, y)._describe(as_frame(X), undated_cutoff=-np.inf)

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Return each film's record among the training films that came before it."""
        check_is_fitted(self)
        return self._describe(as_frame(X), undated_cutoff=np.inf)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return names like ``studios_mean``."""
        check_is_fitted(self)
        names = [f"{column}_{name}" for column in self.columns_ for name in STATISTICS]
        return np.array(names, dtype=object)

    def _find_columns(self, films: pd.DataFrame) -> list[str]:
        if "release_date" not in films and "year" not in films:
            raise ValueError(
                "TrackRecord needs a 'release_date' or 'year' column, to tell earlier "
                f"films from later ones, but got {list(films.columns)[:12]}."
            )
        if self.columns is None:
            if columns := [column for column in CREDIT_COLUMNS if column in films]:
                return columns
            raise ValueError(f"X has none of {CREDIT_COLUMNS}. Name yours in columns=.")
        columns = as_column_names(self.columns)
        if absent := [column for column in columns if column not in films]:
            raise ValueError(f"X lacks the columns {absent}. Change columns=.")
        return columns

    def _results(self, films: pd.DataFrame, y: Any) -> NDArray[np.float64]:
        if y is None:
            raise ValueError("TrackRecord requires y to be passed: each film's result.")
        check_consistent_length(films, y)
        results = self._transformed(as_column(y).rename("y"))
        if self.relative_to is None:
            return results
        return results - self._transformed(films[self.relative_to])

    def _transformed(self, column: pd.Series) -> NDArray[np.float64]:
        values = as_numbers(column)
        if callable(self.target_transform):
            return np.asarray(self.target_transform(values), dtype=float)
        if self.target_transform is None:
            return values
        if self.target_transform != "log":
            raise ValueError(
                "target_transform must be 'log', a function or None, "
                f"not {self.target_transform!r}."
            )
        if (values <= 0).any():
            raise ValueError(
                f"target_transform='log' needs positive values, but {column.name} "
                f"holds {np.nanmin(values):g}. Drop those films, or leave them blank."
            )
        return np.log(values)

    def _counted(self, credits: Credits) -> Credits:
        if not self.leads_only:
            return credits
        leads = np.diff(credits.rows, prepend=-1) > 0
        return credits._replace(rows=credits.rows[leads], codes=credits.codes[leads])

    def _weight(self, days: NDArray[np.float64]) -> NDArray[np.float64]:
        # Weights grow with time, so that they can be summed once; a reader divides by
        # the weight of its own day. The clip keeps a mistyped year from overflowing.
        return np.exp2(np.clip(halvings(days, self.half_life), -450, 450))

    def _describe(
        self, films: pd.DataFrame, undated_cutoff: float
    ) -> NDArray[np.float64]:
        cutoffs = knowledge_cutoffs(films, self.margin_days)
        cutoffs[np.isnan(cutoffs)] = undated_cutoff
        market = self._market.before(np.zeros(len(films), np.int64), cutoffs)
        average = _ratio(market.weighted_sum, market.weight)
        # Time stops at the latest film in sight: careers don't fade because data ends.
        today = market.latest_day
        blocks = [
            self._summarise(column, _credits(films, column), cutoffs, average, today)
            for column in self.columns_
        ]
        return np.hstack(blocks)

    def _summarise(
        self,
        column: str,
        credits: Credits,
        cutoffs: NDArray[np.float64],
        average: NDArray[np.float64],
        today: NDArray[np.float64],
    ) -> NDArray[np.float64]:
        credits = self._counted(credits)
        rows, known_names = credits.rows, self._numbers[column]
        # An unseen name is -1, which becomes the number after the last.
        numbers = credits.look_up(known_names) % (len(known_names) + 1)
        past = self._ledgers[column].before(numbers, cutoffs[rows])
        known = past.n_films > 0
        scale, average = self._weight(today)[rows], average[rows]
        weight = past.weight / scale
        excess = past.weighted_sum / scale - weight * average
        record = _ratio(excess, weight + self.shrinkage)
        idle = np.where(known, (today[rows] - past.latest_day) / DAYS_A_YEAR, np.inf)

        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        n_names = np.diff(starts, append=len(rows))

        def total(values: NDArray[Any]) -> NDArray[np.float64]:
            return np.add.reduceat(values, starts, dtype=float)

        best = np.fmax.reduceat(np.where(known, past.best - average, np.nan), starts)
        block = np.zeros((credits.n_films, len(STATISTICS)))
        block[:, -1] = _LONGEST_IDLE_YEARS
        block[rows[starts]] = np.column_stack(
            [
                total(record) / n_names,
                _ratio(total(excess), total(weight) + self.shrinkage),
                record[starts],
                np.maximum.reduceat(record, starts),
                np.minimum.reduceat(record, starts),
                np.nan_to_num(best),
                _ratio(total(known * (past.latest - average)), total(known)),
                total(np.log1p(weight)) / n_names,
                total(known) / n_names,
                np.minimum.reduceat(idle, starts).clip(max=_LONGEST_IDLE_YEARS),
            ]
        )
        return block

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _credits(films: pd.DataFrame, column: str) -> Credits:
    cells = films[column].tolist()
    if column == "collection":
        no_names: list[str] = []
        is_first = (stated_sequels(films) == 0).tolist()
        cells = [no_names if f else c for f, c in zip(is_first, cells, strict=True)]
    return read_credits(cells)


def _ratio(
    top: NDArray[np.float64], bottom: NDArray[np.float64]
) -> NDArray[np.float64]:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)
