"""Giving rated or listed films the columns of a catalogue."""

from collections.abc import Collection

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._vocabulary import respell_genres
from skfilm.table._cells import parse_lists
from skfilm.table._matching import match_films
from skfilm.table._names import name_key
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS

_N_LISTED = 50


def add_catalogue(
    films: pd.DataFrame,
    catalogue: pd.DataFrame,
    own: Collection[str],
    context: ReadContext,
) -> pd.DataFrame:
    """Return the films with the catalogue's columns, where it lists them.

    The catalogue's values win, being in the words that a model of it has learnt. A film
    keeps its `own` columns, and whatever the catalogue leaves blank.
    """
    shared = [c for c in ("title", "imdb_id") if c in films and c in catalogue]
    if not shared:
        raise ValueError(
            "The films and the catalogue can't be matched: both need a 'title', or "
            f"both an 'imdb_id'. The catalogue has {list(catalogue)}."
        )
    positions = match_films(films, catalogue)
    for header in films:
        if name_key(header) == "originaltitle" and (positions < 0).any():
            retitled = films.assign(title=films[header])
            again = match_films(retitled, catalogue)
            is_found = (positions < 0) & (again >= 0)
            positions[is_found] = again[is_found]
            titles = films.get("title", retitled["title"])
            films = films.assign(title=titles.mask(is_found, retitled["title"]))
    unmatched = films["title" if "title" in films else "imdb_id"][positions < 0]
    context.unmatched += unmatched.dropna().tolist()
    context.report(unmatched, "Films not in the catalogue, kept as they are", _N_LISTED)

    if "genres" in films and "genres" in catalogue:
        vocabulary = catalogue["genres"].explode().dropna().unique()
        genres = respell_genres(parse_lists(films["genres"]), vocabulary)
        films = films.assign(genres=pd.Series(genres, films.index, object))
    listed = catalogue.drop(
        columns=["user_rating", "rated_on", "user"], errors="ignore"
    )
    gained = {}
    for column, values in listed.reindex(positions).set_axis(films.index).items():
        if column not in films:
            gained[column] = values
        elif column in own:
            gained[column] = films[column].fillna(values)
        elif column in LIST_COLUMNS:
            has_names = [isinstance(names, list) and bool(names) for names in values]
            gained[column] = values.where(has_names, films[column])
        elif column in FILM_COLUMNS:
            gained[column] = values.fillna(films[column])
    return films.assign(**gained)
