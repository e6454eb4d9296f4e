"""The check on ratings as a target."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from skfilm._validation import as_column, as_numbers


def check_ratings(y: Any) -> NDArray[np.float64]:
    """Return ratings as a 1-D array, none of them missing."""
    if y is None:
        raise ValueError("This estimator requires y to be passed: each film's rating.")
    ratings = as_numbers(as_column(y).rename("y"))
    if np.isnan(ratings).all():
        raise ValueError(
            f"None of the {len(ratings)} films has a rating. If they are a watchlist, "
            "fit on films that have been rated, and pass the watchlist to recommend."
        )
    if n_missing := np.isnan(ratings).sum():
        raise ValueError(
            f"The rating is missing for {n_missing} of {len(ratings)} films. "
            "Drop them first, with dropna(subset=...) on that column."
        )
    return ratings
