"""Pieces that the film systems' ``features`` steps share."""

from typing import Any

from sklearn.base import BaseEstimator

from skfilm.table._present import Present
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS, PREPRODUCTION_COLUMNS
from skfilm.table._validation import as_column_names
from skfilm.tabular._own_columns import OwnColumns

TIME = ("year", "release_date")
BROAD_LABELS = ("genres", "countries", "languages")
CREDITS = (*LIST_COLUMNS, "collection")
MAKERS = tuple(column for column in CREDITS if column not in BROAD_LABELS)

number_columns = Present(
    "year", "sequel", "budget", "runtime", *LIST_COLUMNS, "certificate"
)
label_columns = Present(*BROAD_LABELS, "certificate")
dated_credits = Present(*CREDITS, *TIME, "sequel", needs=[CREDITS, TIME])
dated_makers = Present(*MAKERS, *TIME, "sequel", needs=[MAKERS, TIME])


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


def own_branch(include: Any, read: Any = PREPRODUCTION_COLUMNS) -> tuple[str, Any, Any]:
    """Return the branch for the included columns that no other branch has read."""
    unread = [
        c for c in as_column_names(include) if c in FILM_COLUMNS and c not in read
    ]
    return "own", OwnColumns(), Present(*unread, own=True)
