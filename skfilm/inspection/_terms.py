"""An investor's terms, and what a profit needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skfilm._fitted import last_step
from skfilm.inspection._chance import chance_above
from skfilm.inspection._forecasts import (
    Array,
    already_warned,
    columns_read,
    film_titles,
)
from skfilm.table._validation import as_amounts, as_numbers

# Together these give the trade's rule that a film must gross 2.5 times its budget.
GROSS_SHARE, MARKETING = 0.6, 0.5
# More than this many budgets is surely an amount of money, given by mistake.
_MOST_MARKETING = 1000


@dataclass(frozen=True)
class Terms:
    """The terms of `slate_outcomes`."""

    gross_share: Any = GROSS_SHARE
    marketing: Any = MARKETING
    stake: Any = 1.0
    market_change: float = 0.0

    def by_film(self, n_films: int) -> tuple[Array, Array, Array]:
        """Return each film's gross share, marketing and stake."""
        # With later sales, more than the gross itself can come back.
        return (
            _per_film(self.gross_share, "gross_share", n_films, least=1e-9, most=3),
            _per_film(self.marketing, "marketing", n_films, 0, _MOST_MARKETING),
            _per_film(self.stake, "stake", n_films, least=0, most=1),
        )


def saw_budgets(model: Any, films: pd.DataFrame) -> bool:
    """Tell whether a model's forecasts allow for what a film costs."""
    last = last_step(model)
    if hasattr(last, "films_"):
        return "budget" in last.films_ and last.films_["budget"].gt(0).any()
    return "budget" in columns_read(model, films)


def why_no_profit(model: Any, films: pd.DataFrame) -> str | None:
    """Return why a slate's profit can't be forecast, if it can't."""
    if not saw_budgets(model, films):
        return (
            "The model saw no budgets, so it can't tell a film's chance of breaking "
            "even. Fit it, in pre-production, on films that have a 'budget'."
        )
    if "budget" not in films:
        return "The slate has no 'budget' column, which a profit needs. Add one."
    is_blank = np.isnan(as_amounts(films["budget"]))
    if is_blank.any():
        return (
            f"There is no 'budget' for {_listed(films[is_blank])}, and a profit needs "
            "one. Fill it in."
        )
    if (is_stray := np.isnan(usable_budgets(model, films))).any():
        return (
            f"The 'budget' of {_listed(films[is_stray])} is far outside those of the "
            "training films. Give it in the same unit as theirs."
        )
    return None


def usable_budgets(model: Any, films: pd.DataFrame) -> Array:
    """Return the budgets, with NaN for any that the model takes for another unit."""
    budgets = as_amounts(films["budget"])
    if not hasattr(last_step(model), "predict_chance_above"):
        return budgets
    with already_warned():
        return np.where(np.isnan(chance_above(model, films, budgets)), np.nan, budgets)


def _listed(films: pd.DataFrame) -> str:
    more = f" and {len(films) - 10} more" * (len(films) > 10)
    return ", ".join(map(repr, film_titles(films[:10]))) + more


def _per_film(term: Any, name: str, n_films: int, least: float, most: float) -> Array:
    values = as_numbers(pd.Series(term, name=name))
    if np.ndim(term) > 0 and len(values) != n_films:
        raise ValueError(
            f"{name} has {len(values)} values for {n_films} films. "
            "Give one number, or one a film."
        )
    if (wrong := values[~((least <= values) & (values <= most))]).size or not len(
        values
    ):
        raise ValueError(
            f"{name} holds {wrong[0] if wrong.size else None}, but must be a share up "
            f"to {most:g}, not a percentage or an amount. For a half, give 0.5."
        )
    return np.broadcast_to(values, n_films)
