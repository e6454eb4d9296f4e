"""Pieces that the film systems' ``features`` steps share."""

from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator


class Present:
    """Select those of the named columns that a table has."""

    def __init__(self, *columns: str) -> None:
        self.columns = columns

    def __call__(self, films: pd.DataFrame) -> list[str]:
        return [column for column in self.columns if column in films]

    def __repr__(self) -> str:
        return f"Present({', '.join(map(repr, self.columns))})"


def encoder_branches(
    text_encoder: BaseEstimator | None, poster_encoder: BaseEstimator | None
) -> list[tuple[str, Any, Any]]:
    """Return a ``ColumnTransformer`` branch for each encoder that was given."""
    # A plain name gives a 1-D column, which is what scikit-learn's vectorizers need,
    # and fails loudly if the table lacks the column that the user meant to encode.
    branches = [
        ("text_encoder", text_encoder, "synopsis"),
        ("poster_encoder", poster_encoder, "poster"),
    ]
    return [branch for branch in branches if branch[1] is not None]


def unused_columns(poster_encoder: BaseEstimator | None) -> tuple[str, ...]:
    """Return what ``FilmColumns`` should exclude, so that it misses nothing unread."""
    return ("poster",) if poster_encoder is None else ()
