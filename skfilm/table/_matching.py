"""Which films of one table are those of another."""

import json
import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._names import name_key
from skfilm.table._time import listed_year

_MOVED_ARTICLE = re.compile(
    r"(.+), ?(the|an?|el|l[aeo]s?|l['’]|una?|une|il|der|die|das)", re.IGNORECASE
)
_WATCHED = "watched"


def match_films(films: pd.DataFrame, catalogue: pd.DataFrame) -> NDArray[np.intp]:
    """Return each film's position in the catalogue, or -1 for none or a tie."""
    ids = _texts(catalogue, "imdb_id")
    positions = [
        # Two rows with one id are one film, not a tie.
        found[0] if len({ids[position] or position for position in found}) == 1 else -1
        for found in _candidates(films, catalogue)
    ]
    return np.array(positions, dtype=np.intp)


def is_seen(films: pd.DataFrame, seen: pd.DataFrame) -> NDArray[np.bool_]:
    """Tell which films may be among those seen, or watched without a rating."""
    watched = pd.DataFrame(json.loads(seen.attrs.get(_WATCHED, "[]")))
    mask = np.zeros(len(films), dtype=bool)
    for found in _candidates(seen, films) + _candidates(watched, films):
        mask[found] = True
    return mask


def remember_watched(ratings: pd.DataFrame, watched: pd.DataFrame) -> None:
    """Let films that were watched but not rated travel with the ratings."""
    # As text, because pandas deep-copies `attrs` at every operation.
    names = watched.filter(["imdb_id", "title", "year"])
    ratings.attrs[_WATCHED] = names.to_json(orient="records")


def title_key(title: str) -> str:
    """Return what "Fast & the Furious, The" and "The Fast and the Furious" share."""
    if "," in title and (moved := _MOVED_ARTICLE.fullmatch(title)):
        title = f"{moved[2]} {moved[1]}"
    return name_key(title.replace("&", " and "))


def _candidates(films: pd.DataFrame, catalogue: pd.DataFrame) -> list[list[int]]:
    """Return the catalogue rows that each film matches best: by id, else by title."""
    if not len(films):
        return []
    listed_ids = _texts(catalogue, "imdb_id")
    by_id = _positions_by(listed_ids)
    ids = _texts(films, "imdb_id")
    candidates = [by_id.get(imdb_id, []) for imdb_id in ids]
    if all(candidates) or (all(ids) and all(listed_ids)):
        return candidates

    titles = map(title_key, _texts(catalogue, "title"))
    listed_years = _years(catalogue)
    is_dated = any(listed_years)
    by_title: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, (title, year) in enumerate(zip(titles, listed_years, strict=True)):
        by_title[title][year].append(position)

    own = zip(ids, map(title_key, _texts(films, "title")), _years(films), strict=True)
    for row, (imdb_id, title, year) in enumerate(own):
        if candidates[row] or not title or title not in by_title:
            continue
        by_year = by_title[title]
        tiers = [[year], [year - 1, year + 1]] if year and is_dated else [list(by_year)]
        for years in tiers:
            candidates[row] = candidates[row] or [
                position
                for near in years
                for position in by_year.get(near, [])
                if not (imdb_id and listed_ids[position])  # Another id, another film.
            ]
    return candidates


def _positions_by(keys: list[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        if key:
            positions[key].append(position)
    return positions


def _texts(films: pd.DataFrame, column: str) -> list[str]:
    if column not in films:
        return [""] * len(films)
    return films[column].astype("str").fillna("").tolist()


def _years(films: pd.DataFrame) -> list[Any]:
    """Return each film's year, else that of its release date, else 0."""
    return np.nan_to_num(listed_year(films)).astype(int).tolist()
