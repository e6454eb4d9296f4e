"""The gate at the start of every film system."""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._cells import name_key, parse_lists
from skfilm._dates import parse_dates, release_year
from skfilm._gc import collector_paused
from skfilm._schema import (
    FILM_COLUMNS,
    IDENTITY_COLUMNS,
    LIST_COLUMNS,
    NUMBER_COLUMNS,
    STAGE_COLUMNS,
)
from skfilm._sequels import collection_starts, is_sequel, stated_sequels
from skfilm._validation import (
    TableInputMixin,
    as_amounts,
    as_frame,
    check_has_films,
)

NAME_COLUMNS = (*LIST_COLUMNS, "collection", "certificate")


class FilmColumns(TableInputMixin, TransformerMixin, BaseEstimator):
    """Keep the columns that are known at a stage, in one clean form.

    Whatever is known only later is dropped, so the whole table is safe to pass as X.
    List cells become lists, and each name takes its spelling in the training films,
    whatever its case, accents or punctuation. Blank text is ``""``, and a budget or
    runtime of zero is missing. ``sequel`` is true where the user says so or, failing
    that, where an earlier training film shares the film's ``collection``.

    Parameters
    ----------
    stage : {"preproduction", "development"}, default="preproduction"
        How much is known of a film.
    include : sequence of str, default=()
        Further columns to keep, such as ``"title"`` or one of your own.
    exclude : sequence of str, default=()
        Columns of the stage to drop.

    Attributes
    ----------
    columns_ : list of str
        The columns that held something in `fit`. ``title`` and ``imdb_id`` pass
        through as well, to label results.
    spellings_ : dict
        For each column of names, the training spelling of each name, by its key.

    Examples
    --------
    >>> import pandas as pd
    >>> from skfilm import FilmColumns
    >>> past = pd.DataFrame({"studios": ["Warner Bros.|Legendary"], "revenue": [1e9]})
    >>> slate = pd.DataFrame({"studios": ["warner bros"]})
    >>> FilmColumns().fit(past).transform(slate)
              studios
    0  [Warner Bros.]
    """

    def __init__(
        self,
        stage: str = "preproduction",
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
    ) -> None:
        self.stage = stage
        self.include = include
        self.exclude = exclude

    @collector_paused()
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn which columns the table has, and how it spells its names.

        X is a film table, or a sequence of synopses.
        """
        wanted = self._wanted_columns()
        films = _as_film_table(X)
        check_has_films(films)
        self.spellings_: dict[str, dict[str, str]] = {}
        self.columns_ = []
        for column in wanted:
            if column in NAME_COLUMNS and column in films:
                self.spellings_[column] = _commonest_spellings(films[column])
                is_filled = bool(self.spellings_[column])
            else:
                is_filled = _has(films, column) and _is_filled(films, column)
            if is_filled:
                self.columns_.append(column)
        if not self.columns_:
            raise _no_usable_column(films, wanted)
        self._spelt = {
            column: set(names.values()) for column, names in self.spellings_.items()
        }

        outputs = {
            *self.columns_,
            *(name for name in IDENTITY_COLUMNS if name in films),
        }
        if "collection" in self.columns_:
            outputs.add("sequel")
        order = dict.fromkeys([*FILM_COLUMNS, *wanted])
        self._outputs = [column for column in order if column in outputs]
        timing = {"year", "release_date", "collection"}.intersection(self.columns_)
        self._collection_starts = collection_starts(self._clean(films, list(timing)))
        return self

    @collector_paused()
    def transform(self, X: Any) -> pd.DataFrame:
        """Return the stage's columns, cleaned. An absent column counts as blank."""
        check_is_fitted(self)
        films = _as_film_table(X)
        absent = [column for column in self.columns_ if not _has(films, column)]
        if absent == self.columns_:
            raise _no_usable_column(films, self.columns_)
        if absent:
            warnings.warn(
                f"The table lacks {', '.join(map(repr, absent))}, which the model "
                "learnt from. Absent columns count as blank.",
                stacklevel=2,
            )
        clean = self._clean(films, self._outputs)
        if "sequel" in clean:
            clean["sequel"] = is_sequel(clean, self._collection_starts)
        return clean

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the output columns."""
        check_is_fitted(self)
        return np.array(self._outputs, dtype=object)

    def _wanted_columns(self) -> list[str]:
        if self.stage not in STAGE_COLUMNS:
            raise ValueError(
                f"stage must be 'development' or 'preproduction', not {self.stage!r}."
            )
        columns = dict.fromkeys([*STAGE_COLUMNS[self.stage], *self.include])
        return [column for column in columns if column not in self.exclude]

    def _clean(self, films: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
        cells = {column: self._clean_column(films, column) for column in columns}
        return pd.DataFrame(cells, index=films.index)

    def _clean_column(self, films: pd.DataFrame, column: str) -> Any:
        if column == "year":
            return _years(films)
        if column == "sequel":
            return stated_sequels(films)
        blank = pd.Series(np.full(len(films), np.nan), name=column)
        cells = films.get(column, blank)
        if column == "release_date":
            return parse_dates(cells).astype("datetime64[s]")
        if column in NAME_COLUMNS:
            names = _respell(
                parse_lists(cells), self.spellings_[column], self._spelt[column]
            )
            if column in LIST_COLUMNS:
                return np.fromiter(names, dtype=object, count=len(names))
            return [cell[0] if cell else "" for cell in names]
        if column in NUMBER_COLUMNS:
            return as_amounts(cells)
        if column in FILM_COLUMNS:
            return cells.astype("str").fillna("").array
        return cells.array


def _as_film_table(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return as_frame(X)
    cells = as_frame(X)
    synopses = cells.iloc[:, 0]
    if cells.shape[1] > 1 or not all(isinstance(s, str) for s in synopses.dropna()):
        raise ValueError(
            "Expected a pandas DataFrame with one row a film, or a sequence of "
            "synopses. To forecast one film, select it as films.iloc[[row]]."
        )
    return synopses.to_frame("synopsis")


def _has(films: pd.DataFrame, column: str) -> bool:
    return column in films or (column == "year" and "release_date" in films)


def _is_filled(films: pd.DataFrame, column: str) -> bool:
    if column == "year":
        return not np.isnan(_years(films)).all()
    if column in NUMBER_COLUMNS:
        return not np.isnan(as_amounts(films[column])).all()
    return any(str(cell).strip() for cell in films[column].dropna())


def _years(films: pd.DataFrame) -> NDArray[np.float64]:
    if "year" not in films:
        return release_year(films)
    years = as_amounts(films["year"])
    is_blank = np.isnan(years)
    years[is_blank] = release_year(films[is_blank].drop(columns="year"))
    return years


def _commonest_spellings(cells: pd.Series) -> dict[str, str]:
    counts = Counter(chain.from_iterable(parse_lists(cells)))
    rarest_first = sorted(counts, key=lambda name: (counts[name], name))
    return {name_key(name): name for name in rarest_first}


def _respell(
    cells: list[list[str]], spellings: dict[str, str], spelt: set[str]
) -> list[list[str]]:
    others = set(chain.from_iterable(cells)) - spelt
    changes = {
        name: spellings[key] for name in others if (key := name_key(name)) in spellings
    }
    if not changes:
        return cells
    return [
        names
        if changes.keys().isdisjoint(names)
        else list(dict.fromkeys(changes.get(name, name) for name in names))
        for names in cells
    ]


def _no_usable_column(films: pd.DataFrame, wanted: list[str]) -> ValueError:
    return ValueError(
        f"Found no usable column among {list(films.columns)[:12]}. Looked for a "
        f"filled {', '.join(wanted)}. Rename your columns, or load the file with "
        "skfilm.datasets.read_films, which knows their usual names."
    )
