"""Budgets that are surely in another unit than the training films'."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# The factors by which a budget may pass the training films' extremes, and their median.
# Real tables hold a few budgets of 5 or 10, so the extremes alone would let 12.5 by.
_PAST_EXTREMES, _FROM_MEDIAN = 20, 20_000
_MOST_NAMED = 12


class BudgetWarning(UserWarning):
    """A budget is far outside the training films' range, and was not used.

    Examples
    --------
    >>> import warnings
    >>> from skfilm import BudgetWarning
    >>> warnings.simplefilter("error", BudgetWarning)  # doctest: +SKIP
    """


def budget_range(films: pd.DataFrame) -> tuple[float, float] | None:
    """Return the least and the greatest credible budget, if the films have any."""
    if "budget" not in films or films["budget"].isna().all():
        return None
    least, median, most = np.nanquantile(films["budget"], [0, 0.5, 1])
    return (
        max(least / _PAST_EXTREMES, median / _FROM_MEDIAN),
        min(most * _PAST_EXTREMES, median * _FROM_MEDIAN),
    )


def has_stray_budget(
    films: pd.DataFrame, credible: tuple[float, float] | None
) -> NDArray[np.bool_]:
    """Tell which films' budgets are outside the range."""
    if credible is None:
        return np.zeros(len(films), dtype=bool)
    budgets = films["budget"].to_numpy(dtype=float)
    return (budgets < credible[0]) | (budgets > credible[1])


def warn_of_budgets(strays: pd.DataFrame, training: pd.DataFrame) -> None:
    """Name the films whose budgets were not used."""
    titles = strays.get("title", [""] * len(strays))
    named = [
        f"{repr(title) if title else f'row {row}'} ({budget:,.10g})"
        for row, title, budget in zip(
            strays.index, titles, strays["budget"], strict=True
        )
    ]
    more = len(named) - _MOST_NAMED
    warnings.warn(
        f"The budget of {', '.join(named[:_MOST_NAMED])}"
        + f" and {more:,} more" * (more > 0)
        + " is far outside the range of the training films, whose median is "
        f"{training['budget'].median():,.10g}, so it counts as undecided. "
        "Give budgets in the same unit as theirs.",
        BudgetWarning,
        stacklevel=2,
    )
