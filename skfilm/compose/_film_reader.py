"""From any table of films to the recommender's vectors."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone

from skfilm.compose._catalogue import Catalogue
from skfilm.compose._film_vectors import ContentIndex, FilmVectors, gather
from skfilm.compose._public_opinion import PublicOpinion, has_rating
from skfilm.table._matching import FilmIndex, film_labels
from skfilm.table._name_warning import NameWarning
from skfilm.table._rating_columns import is_described
from skfilm.table._time import listed_year
from skfilm.table._titles import series_of
from skfilm.table._validation import as_frame


class FilmReader:
    """Describe a film as the crowd's table does or, if it isn't there, by its own row.

    Attributes
    ----------
    columns, features : transformer
        Fitted on the crowd's films.
    known : FilmVectors
        The crowd's films.
    names : FilmIndex
        Finds films among those.
    """

    def __init__(self, films: pd.DataFrame, columns: Any, features: Any) -> None:
        self.columns = clone(columns).fit(films)
        cells = self._clean(films)
        self.features = clone(features)
        content = self.features.fit_transform(cells)
        spans = getattr(self.features, "output_indices_", {"all": slice(0, 1)})
        self._branches = {
            name: s.start for name, s in spans.items() if s.stop > s.start
        }
        self._public = PublicOpinion(_with_results(cells))
        self._series_starts = (
            pd.Series(listed_year(cells)).groupby(_series(cells)[0]).min()
        )
        self.known = self._vectors(cells, content, np.arange(len(cells)))
        self.names = FilmIndex(films)

    @property
    def inputs(self) -> list[str]:
        """The columns on which a film's vector may depend."""
        names = ["imdb_id", "title", "year", "release_date"]
        return list(dict.fromkeys([*names, *self.columns.columns_]))

    def catalogue(self, films: pd.DataFrame | None = None) -> Catalogue:
        """Return films, by default the crowd's, ready to be scored."""
        vectors, names = self.known, self.names
        if films is not None:
            vectors, names = self.read(films, names.positions(films)), FilmIndex(films)
        is_known = (vectors.crowd_rows >= 0) | is_described(vectors.cells)
        content = ContentIndex(vectors.content, self._branches)
        return Catalogue(vectors, names, content, is_known)

    def read(
        self,
        films: pd.DataFrame,
        crowd_rows: NDArray[np.intp],
        *,
        skip_bare: bool = False,
    ) -> FilmVectors:
        """Return the vectors of films with these positions among the crowd's.

        With `skip_bare`, bare titles get no content, which is not worth its time.
        """
        is_known = crowd_rows >= 0
        known = self.known.take(crowd_rows[is_known])
        if is_known.all():
            return known
        others = films[~is_known].filter(self.inputs)
        if skip_bare and not is_described(others).any():
            cells = others.filter(["imdb_id", "title"]).assign(year=listed_year(others))
            content = sparse.csr_array((len(cells), known.content.shape[1]))
        else:
            content = self.features.transform(cells := self._clean(others))
        new = self._vectors(cells, content, crowd_rows[~is_known])
        return gather((known, is_known), (new, ~is_known))

    def _clean(self, films: pd.DataFrame) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=NameWarning):
            return as_frame(self.columns.transform(films.reindex(columns=self.inputs)))

    def _vectors(self, cells: pd.DataFrame, content: Any, rows: Any) -> FilmVectors:
        results = _with_results(cells)
        votes = results["votes"].to_numpy()
        series, adds_to_it = _series(cells)
        started = self._series_starts.reindex(series).to_numpy()
        return FilmVectors(
            cells,
            sparse.csr_array(content, dtype=np.float32),
            rows,
            years := listed_year(cells),
            np.log(np.where(votes > 0, votes, np.nan)),
            np.where(has_rating(results), self._public(results), np.nan),
            series,
            adds_to_it & (started < years),
        )


def _series(cells: pd.DataFrame) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    parts = [series_of(label) for label in film_labels(cells)]
    names = np.array([name for name, _ in parts], dtype=object)
    return pd.util.hash_array(names), np.array([adds for _, adds in parts], dtype=bool)


def _with_results(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.assign(**{c: np.nan for c in ("rating", "votes") if c not in cells})
