"""The input of the models of one person."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_consistent_length

from skfilm._fitting import check_weights
from skfilm.compose._rating_scale import Array
from skfilm.table._rating_columns import check_one_person, is_described
from skfilm.table._schema import PREPRODUCTION_COLUMNS
from skfilm.table._targets import check_ratings
from skfilm.table._validation import as_frame


def check_own_films(
    X: Any, y: Any, sample_weight: Any
) -> tuple[pd.DataFrame, Array, Array]:
    """Return one person's films, ratings and weights, if there is a taste to learn."""
    films, ratings = as_frame(X), check_ratings(y)
    check_consistent_length(films, ratings)
    check_one_person(films)
    if not is_described(films).any():
        raise ValueError(
            f"Nothing is known of these {len(films)} films but their titles and years, "
            "so there is no taste to learn. Read the export with a catalogue that "
            "holds them: read_ratings(path, catalogue=...)."
        )
    return films, ratings, check_weights(sample_weight, len(films))


def before_release(films: pd.DataFrame) -> pd.DataFrame:
    """Return the table for a crowd model: no results, and no column absent."""
    known = films.drop(columns=["rating", "votes", "rated_on"], errors="ignore")
    absent = [column for column in PREPRODUCTION_COLUMNS if column not in known]
    return known.assign(**dict.fromkeys(absent, np.nan))
