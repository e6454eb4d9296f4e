"""Giving rated films the columns of a catalogue."""

import pandas as pd

from skfilm.datasets._reading._context import ReadContext
from skfilm.datasets._reading._exports import OTHER_TITLE, RATING_COLUMNS, names_of
from skfilm.table._matching import match_films
from skfilm.table._schema import LIST_COLUMNS


def add_catalogue(
    films: pd.DataFrame, catalogue: pd.DataFrame, context: ReadContext
) -> pd.DataFrame:
    """Return the films with the catalogue's columns, where it lists them.

    The catalogue's values win, being in the words that a model of it has learnt. A film
    keeps its own title and year, and whatever the catalogue leaves blank.
    """
    if not any(c in films and c in catalogue for c in ("imdb_id", "title")):
        raise ValueError(
            "The ratings and the catalogue can't be matched: both need a 'title', or "
            f"both an 'imdb_id'. The catalogue has {list(catalogue)}."
        )
    positions = match_films(films, catalogue)
    if OTHER_TITLE in films and (positions < 0).any():
        retitled = films.assign(title=films[OTHER_TITLE])
        again = match_films(retitled, catalogue)
        is_found = (positions < 0) & (again >= 0)
        positions[is_found] = again[is_found]
        films = films.assign(title=films["title"].mask(is_found, retitled["title"]))
    context.report(
        names_of(films)[positions < 0], "Films not in the catalogue, kept as they are"
    )
    listed = catalogue.reindex(positions).set_axis(films.index)

    gained = {}
    for column in listed.columns.difference(
        ["user_rating", "rated_on", "user"], sort=False
    ):
        values = listed[column]
        if column not in films:
            gained[column] = values
        elif column in RATING_COLUMNS:
            gained[column] = films[column].fillna(values)
        elif column in LIST_COLUMNS:
            has_names = [isinstance(names, list) and bool(names) for names in values]
            gained[column] = values.where(has_names, films[column])
        else:
            gained[column] = values.fillna(films[column])
    return films.assign(**gained)
