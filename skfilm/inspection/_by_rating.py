"""Ranking films by one person's predicted rating."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor

from skfilm._fitted import last_step, unwrap
from skfilm.compose._ranking import Ranking, Similarity, check_some_known
from skfilm.inspection._similarity import nearest_films
from skfilm.table._matching import film_labels, is_seen
from skfilm.table._rating_columns import is_described
from skfilm.table._schema import FILM_COLUMNS
from skfilm.table._validation import as_amounts, as_frame, as_numbers


def rank_by_rating(
    model: Any, films: pd.DataFrame, seen: pd.DataFrame | None
) -> Ranking:
    """Return the ranking of a personal regressor, or of the user's own."""
    if (
        seen is not None
        and not hasattr(last_step(model), "own_films_")
        and is_regressor(model)
    ):
        own = seen.filter([column for column in FILM_COLUMNS if column in films])
        ratings = as_numbers(seen.reindex(columns=["user_rating"])["user_rating"])
        clean, is_known = films, np.ones(len(films), dtype=bool)
        predicted = np.ravel(model.predict(films))
    else:
        source = "make_recommender or make_personal_regressor"
        prepare, person = unwrap(model, needs="own_films_", source=source)
        own, ratings = person.own_films_, person.ratings_
        if len(person.levels_) == 1:
            raise ValueError(
                f"All {len(ratings)} of the person's ratings are equal "
                f"({person.levels_[0]:g}), so they can't tell which films are better. "
                "Add ratings of films that they liked more, or less."
            )
        is_known = is_described(films.filter(own.columns))
        check_some_known(is_known)
        clean = as_frame(prepare(films))
        predicted = person.predict(clean)

    tables = [own] if seen is None else [own, seen]
    labels = [
        title or label for title, label in zip(film_labels(own), own.index, strict=True)
    ]
    votes = as_amounts(films.reindex(columns=["votes"])["votes"])
    return Ranking(
        films=clean,
        scores=predicted,
        predicted_ratings=predicted,
        fame=np.log1p(votes),
        is_seen=is_seen(films, *tables),
        is_known=is_known,
        own_films=own.assign(title=labels),
        own_ratings=ratings,
        similarity=lambda rows: _similarity(clean.iloc[rows], clean.iloc[rows]),
        resemblance=lambda rows, liked: _similarity(clean.iloc[rows], own.iloc[liked]),
    )


def _similarity(films: pd.DataFrame, others: pd.DataFrame) -> Similarity:
    nearest, values = nearest_films(films, others, len(others))
    content = np.take_along_axis(values, np.argsort(nearest, axis=1), axis=1)
    return Similarity(content, np.zeros_like(content))
