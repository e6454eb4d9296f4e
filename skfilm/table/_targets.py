"""The checks on revenue and on ratings as a target."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from skfilm.table._validation import as_column, as_numbers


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


def check_revenue(y: Any) -> NDArray[np.float64]:
    """Return revenues as a 1-D array, all of them positive."""
    if y is None:
        raise ValueError("This estimator requires y to be passed: each film's revenue.")
    revenue = as_numbers(as_column(y).rename("revenue"))
    faults = {
        "missing": np.isnan(revenue).sum(),
        "zero": (revenue == 0).sum(),
        "negative": (revenue < 0).sum(),
    }
    if any(faults.values()):
        counts = ", ".join(f"{fault} for {n}" for fault, n in faults.items() if n)
        raise ValueError(
            f"Revenue must be positive, but is {counts} of {len(revenue)} films. "
            'Drop them first: films = films[films["revenue"] > 0].'
        )
    return revenue
