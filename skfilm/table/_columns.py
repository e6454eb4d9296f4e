"""The gate at the start of every film system."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from skfilm._fitting import all_or_nothing
from skfilm.table._gc import collector_paused
from skfilm.table._known_names import KnownNames
from skfilm.table._name_warning import NameWarning, warn_of_names
from skfilm.table._names import name_key
from skfilm.table._schema import (
    FILM_COLUMNS,
    IDENTITY_COLUMNS,
    LIST_COLUMNS,
    NUMBER_COLUMNS,
    STAGE_COLUMNS,
)
from skfilm.table._sequels import collection_starts, is_sequel, stated_sequels
from skfilm.table._spelling import nearest_names
from skfilm.table._time import listed_year, parse_dates
from skfilm.table._validation import (
    TableInputMixin,
    as_amounts,
    as_column_names,
    as_frame,
    check_has_films,
)

NAME_COLUMNS = (*LIST_COLUMNS, "collection", "certificate")


class FilmColumns(TableInputMixin, TransformerMixin, BaseEstimator):
    """Keep the columns that are known at a stage, in one clean form.

    Whatever is known only later is dropped, so the whole table is safe to pass as X.
    List cells become lists, whether bars or commas join them, and each name takes its
    spelling in the training films, whatever its case, accents or punctuation. Blank
    text is ``""``, and a budget or runtime of zero is missing. ``sequel`` is true where
    the user says so or, failing that, where an earlier training film shares the film's
    ``collection``.

    Parameters
    ----------
    stage : {"preproduction", "development"}, default="preproduction"
        How much is known of a film.
    include : str or sequence of str, default=()
        Further columns to keep, such as ``"title"`` or one of your own.
    exclude : str or sequence of str, default=()
        Columns of the stage to drop.
    aliases : mapping, default=None
        From a typed name to the table's, in any column. It overrides any guess, so a
        name that is mapped to itself is left alone.
    match_names : bool, default=True
        Whether a studio or collection that is typed as people say it, such as "Pixar",
        is taken as the table's. People are never guessed. One `NameWarning` lists the
        guesses, and the unknown lead names of films that have no result yet.

    Attributes
    ----------
    columns_ : list of str
        The columns that held something in `fit`. ``title`` and ``imdb_id`` pass
        through as well, to label results.
    known_names_ : dict
        What was learnt of each column of names.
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
        include: str | Sequence[str] = (),
        exclude: str | Sequence[str] = (),
        aliases: Mapping[str, str] | None = None,
        match_names: bool = True,
    ) -> None:
        self.stage = stage
        self.include = include
        self.exclude = exclude
        self.aliases = aliases
        self.match_names = match_names

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn which columns the table has, and how it spells its names.

        X is a film table, or a sequence of synopses.
        """
        films = _as_film_table(X)
        wanted = self._wanted_columns(films)
        check_has_films(films)
        aliases = {name_key(name): to for name, to in (self.aliases or {}).items()}
        self.known_names_ = {
            column: KnownNames(films[column], aliases, self.match_names)
            for column in wanted
            if column in NAME_COLUMNS and column in films
        }
        self.columns_ = [column for column in wanted if self._is_filled(films, column)]
        if not self.columns_:
            raise _no_usable_column(films, wanted)
        self._check_aliases()

        outputs = {*self.columns_, *films.columns.intersection(IDENTITY_COLUMNS)}
        if "collection" in self.columns_:
            outputs.add("sequel")
        order = dict.fromkeys([*FILM_COLUMNS, *wanted])
        self._outputs = [column for column in order if column in outputs]
        timing = {"year", "release_date", "collection"}.intersection(self.columns_)
        self._collection_starts = collection_starts(self._clean(films, [*timing], {}))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:
        """Fit, and return the training films, cleaned."""
        with warnings.catch_warnings(action="ignore", category=NameWarning):
            return self.fit(X).transform(X)

    def transform(self, X: Any) -> pd.DataFrame:
        """Return the stage's columns, cleaned. An absent column counts as blank."""
        check_is_fitted(self, "columns_")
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
        guesses: dict[str, str] = {}
        clean = self._clean(films, self._outputs, guesses)
        if "sequel" in clean:
            clean["sequel"] = is_sequel(clean, self._collection_starts)
        if self.match_names:
            warn_of_names(films, clean, self.known_names_, guesses)
        return clean

    @property
    def spellings_(self) -> dict[str, dict[str, str]]:
        return {column: known.spellings for column, known in self.known_names_.items()}

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the output columns."""
        check_is_fitted(self)
        return np.array(self._outputs, dtype=object)

    def _wanted_columns(self, films: pd.DataFrame) -> list[str]:
        if self.stage not in STAGE_COLUMNS:
            raise ValueError(
                f"stage must be 'development' or 'preproduction', not {self.stage!r}."
            )
        include, exclude = as_column_names(self.include), as_column_names(self.exclude)
        for column in include:
            if column not in films and column not in FILM_COLUMNS:
                headers = [str(header) for header in films.columns]
                near = nearest_names([str(column)], headers)[str(column)]
                raise ValueError(
                    f"include names {column!r}, but the table has no such column. "
                    + (f"Did you mean {near[0]!r}?" if near else f"It has {headers}.")
                )
        columns = dict.fromkeys([*STAGE_COLUMNS[self.stage], *include])
        return [column for column in columns if column not in exclude]

    def _is_filled(self, films: pd.DataFrame, column: str) -> bool:
        if not _has(films, column):
            return False
        if column in NAME_COLUMNS:
            return bool(self.known_names_[column].spellings)
        if column == "year":
            return not np.isnan(listed_year(films)).all()
        if column in NUMBER_COLUMNS:
            return not np.isnan(as_amounts(films[column])).all()
        return any(str(cell).strip() for cell in films[column].dropna())

    def _check_aliases(self) -> None:
        for typed, name in (self.aliases or {}).items():
            if not isinstance(name, str) or not name.strip():
                raise ValueError(
                    f"aliases maps {typed!r} to {name!r}. Give the name in the table "
                    "or, to stop a guess, the typed name itself."
                )

    @collector_paused()
    def _clean(
        self, films: pd.DataFrame, columns: list[str], guesses: dict[str, str]
    ) -> pd.DataFrame:
        cells = {name: self._clean_column(films, name, guesses) for name in columns}
        return pd.DataFrame(cells, index=films.index)

    def _clean_column(
        self, films: pd.DataFrame, column: str, guesses: dict[str, str]
    ) -> Any:
        if column == "year":
            return listed_year(films)
        if column == "sequel":
            return stated_sequels(films)
        blank = pd.Series(np.full(len(films), np.nan), name=column)
        cells = films.get(column, blank)
        if column == "release_date":
            return parse_dates(cells).astype("datetime64[s]")
        if column in NAME_COLUMNS:
            credits, guessed = self.known_names_[column].respell(cells)
            guesses.update(guessed)
            names = credits.lists()
            if column in LIST_COLUMNS:
                return np.fromiter(names, dtype=object, count=len(names))
            return [cell[0] if cell else "" for cell in names]
        if column in NUMBER_COLUMNS:
            return as_amounts(cells)
        if column in FILM_COLUMNS:
            return cells.astype("str").fillna("").array
        return cells.array


def _as_film_table(X: Any) -> pd.DataFrame:
    if hasattr(X, "columns"):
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


def _no_usable_column(films: pd.DataFrame, wanted: list[str]) -> ValueError:
    return ValueError(
        f"Found no usable column among {list(films.columns)[:12]}. Looked for a "
        f"filled {', '.join(wanted)}. Rename your columns, or load the file with "
        "skfilm.datasets.read_films, which knows their usual names."
    )
