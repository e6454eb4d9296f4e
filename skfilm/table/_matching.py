"""Which films of one table are those of another."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._time import listed_year
from skfilm.table._titles import Likeness, title_key, title_likeness, title_words

_WATCHED = "watched"


class FilmIndex:
    """Find films in a catalogue: by IMDb id, else by title and year.

    The same title is tried first, in the same year and then a year either side. Next
    come titles as other sites write them. So a remake is never its original, and two
    different ids are never one film.
    """

    def __init__(self, catalogue: pd.DataFrame) -> None:
        self._ids = _texts(catalogue, "imdb_id")
        self._titles = _texts(catalogue, "title")
        self._years = _years(catalogue)
        self._has_id = np.array([bool(imdb_id) for imdb_id in self._ids], dtype=bool)

    def __getstate__(self) -> dict[str, object]:
        return {k: v for k, v in vars(self).items() if not k.startswith("_by_")}

    def prepare(self) -> None:
        """Build now the tables that would be built when first needed."""
        _ = self._by_id, self._by_title, self._n_words

    def positions(self, films: pd.DataFrame) -> NDArray[np.intp]:
        """Return each film's position in the catalogue, or -1 for none or a tie."""
        return self.settle(self.candidates(films))

    def settle(self, candidates: list[list[int]]) -> NDArray[np.intp]:
        """Return the one film among each list of candidates, or -1."""
        positions = [
            # Two rows with one id are one film, not a tie.
            found[0] if len({self._ids[at] or at for at in found}) == 1 else -1
            for found in candidates
        ]
        return np.array(positions, dtype=np.intp)

    def candidates(self, films: pd.DataFrame) -> list[list[int]]:
        """Return the catalogue rows that each film matches best."""
        ids = _texts(films, "imdb_id")
        found = [self._by_id.get(imdb_id, []) if imdb_id else [] for imdb_id in ids]
        if all(found) or not self._ids or (all(ids) and self._has_id.all()):
            return found
        years = _years(films) if self._years.any() else np.zeros(len(films), int)
        named = list(zip(ids, _texts(films, "title"), years.tolist(), strict=True))
        found = [
            at or self._same_title(*film) for at, film in zip(found, named, strict=True)
        ]
        # A row that is surely one film of the list is not another by a likeness.
        is_free = np.ones(len(self._ids), dtype=bool)
        is_free[[at for each in found for at in each]] = False
        is_free_of_id = is_free & ~self._has_id
        return [
            at or self._like_title(title, year, is_free_of_id if imdb_id else is_free)
            for at, (imdb_id, title, year) in zip(found, named, strict=True)
        ]

    def _same_title(self, imdb_id: str, title: str, year: int) -> list[int]:
        gaps = {
            at: abs(self._years.item(at) - year) if year else 0
            for at in self._by_title.get(title_key(title), [])
            if not (imdb_id and self._ids[at])
        }
        nearest = min(1, min(gaps.values(), default=0))
        return [at for at, gap in gaps.items() if gap == nearest]

    def _like_title(
        self, title: str, year: int, is_free: NDArray[np.bool_]
    ) -> list[int]:
        stems = _stems(title)
        sharing = [self._by_word[stem] for stem in stems if stem in self._by_word]
        rows = np.concatenate([np.zeros(0, np.intp), *sharing])
        rows = rows[is_free[rows] & ((abs(self._years[rows] - year) <= 1) | (not year))]
        # Like titles share the shorter one's words, or all but one of a long one's.
        rows, n_shared = np.unique(rows, return_counts=True)
        n_words = np.minimum(self._n_words[rows], len(stems))
        rows = rows[n_shared >= n_words - (n_words > 2)]
        ranks = {}
        for at in rows.tolist():
            likeness = title_likeness(title, self._titles[at])
            is_same_year = self._years[at] == year
            least = Likeness.OTHER_SPELLING if year else Likeness.WITHOUT_SERIES
            if likeness >= (Likeness.NEAR if year and is_same_year else least):
                ranks[at] = likeness, is_same_year
        best = max(ranks.values(), default=None)
        return [at for at, rank in ranks.items() if rank == best]

    @cached_property
    def _by_id(self) -> dict[str, list[int]]:
        return _positions_by([imdb_id] for imdb_id in self._ids)

    @cached_property
    def _by_title(self) -> dict[str, list[int]]:
        return _positions_by([title_key(title)] for title in self._titles)

    @cached_property
    def _by_word(self) -> dict[str, NDArray[np.intp]]:
        by_word = _positions_by(map(_stems, self._titles))
        return {word: np.array(rows) for word, rows in by_word.items()}

    @cached_property
    def _n_words(self) -> NDArray[np.intp]:
        rows = np.concatenate([np.zeros(0, np.intp), *self._by_word.values()])
        return np.bincount(rows, minlength=len(self._titles))


def match_films(films: pd.DataFrame, catalogue: pd.DataFrame) -> NDArray[np.intp]:
    """Return each film's position in the catalogue, or -1 for none or a tie."""
    return FilmIndex(catalogue).positions(films)


def is_seen(films: pd.DataFrame, *seen: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell which films may be among those seen, or watched without a rating."""
    index = FilmIndex(films)
    mask = np.zeros(len(films), dtype=bool)
    for table in (*seen, *map(watched_films, seen)):
        mask[[at for found in index.candidates(table) for at in found]] = True
    return mask


def remember_watched(ratings: pd.DataFrame, watched: pd.DataFrame) -> None:
    """Let films that were watched but not rated travel with the ratings."""
    # As text, because pandas deep-copies `attrs` at every operation.
    names = watched.filter(["imdb_id", "title", "year"])
    ratings.attrs[_WATCHED] = names.to_json(orient="records")


def watched_films(ratings: pd.DataFrame) -> pd.DataFrame:
    """Return the films that `remember_watched` was given."""
    return pd.DataFrame(json.loads(ratings.attrs.get(_WATCHED, "[]")))


def film_labels(*tables: pd.DataFrame) -> list[str]:
    """Return what to call each film: its title in any of the tables, else its id."""
    names = [_texts(table, c) for c in ("title", "imdb_id") for table in tables]
    return [next(filter(None, own), "") for own in zip(*names, strict=True)]


def _stems(title: str) -> set[str]:
    """Return what any like title shares some of."""
    return {word[:6] for word in title_words(title)} - {"of", "in", "to", "de", "la"}


def _positions_by(keys: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, own in enumerate(keys):
        for key in filter(None, own):
            positions[key].append(position)
    return positions


def _texts(films: pd.DataFrame, column: str) -> list[str]:
    if column not in films:
        return [""] * len(films)
    return films[column].astype("str").to_numpy(object, na_value="").tolist()


def _years(films: pd.DataFrame) -> NDArray[np.int64]:
    """Return each film's year, else that of its release date, else 0."""
    return np.nan_to_num(listed_year(films)).astype(np.int64)
