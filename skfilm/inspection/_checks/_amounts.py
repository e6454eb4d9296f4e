"""Budgets and grosses that are out of scale with their column, or with each other."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from skfilm.inspection._checks._doubt import Doubt

_WORDS = {"budget": "budget", "revenue": "gross"}
_FEWEST_NEIGHBOURS = 3
# A slip of units is a factor of 1,000 or more, and real amounts spread widely. So a
# stray is this far from the median, and this far beyond the nearer decile. Among IMDb's
# best-known films, the largest gross is about 50 times the top decile.
_TIMES_OFF_MEDIAN, _TIMES_OFF_DECILE = 300, 100
# Where small films abound, the low tail is long: on a log scale, a real gross can lie
# this many times as far below the bottom decile as that lies below the median.
_TAIL_LENGTH = 2.5
# No feature is made for less, so a smaller number is in thousands or millions.
_LEAST_AMOUNT = 1000
# A few films in history, such as Halloween and Rocky, made 200 times their budget.
_HIGHEST_MULTIPLE = 300
# The Irishman, released for streaming, grossed 0.6% of its budget in cinemas.
_TOKEN_SHARE = 0.01
_LARGE_BUDGET = 10e6
# The dearest films cost about 25 times the median budget that IMDb lists.
_LARGEST_BUDGET_OVER_MEDIAN = 50
# Further down, cult films that few saw in a cinema are common.
_FAMOUS_QUANTILE = 0.95


def doubtful_amounts(values: pd.DataFrame) -> Iterator[Doubt]:
    """Find amounts in other units than their neighbours, and token grosses."""
    amounts = values[list(_WORDS)].copy()
    for column in _WORDS:
        strays = list(_out_of_scale(amounts[column]))
        yield from strays
        amounts.loc[[doubt.position for doubt in strays], column] = np.nan

    in_millions = amounts.median() < _LEAST_AMOUNT
    for column in amounts.columns[in_millions]:
        yield Doubt(
            amounts[column].first_valid_index(),
            column,
            "units",
            "Its whole column seems to be in millions. Write the amounts in full.",
        )
        amounts[column] *= 1e6
    yield from _out_of_proportion(amounts["budget"], amounts["revenue"])
    yield from _small_for_their_fame(amounts["revenue"], values["votes"])


def _out_of_scale(amounts: pd.Series) -> Iterator[Doubt]:
    if amounts.count() < _FEWEST_NEIGHBOURS:
        return
    column = str(amounts.name)
    low = amounts.quantile(0.1, "higher")
    high = amounts.quantile(0.9, "lower")
    median = amounts.median()
    floor = low / max(_TIMES_OFF_DECILE, (median / low) ** _TAIL_LENGTH)
    ceiling = _LEAST_AMOUNT * _TIMES_OFF_DECILE
    if median >= _LEAST_AMOUNT:
        ceiling = high * _TIMES_OFF_DECILE
    is_small = amounts < min(median / _TIMES_OFF_MEDIAN, max(floor, _LEAST_AMOUNT))
    is_large = amounts > max(median * _TIMES_OFF_MEDIAN, ceiling)
    typical = f"A typical {_WORDS[column]} here is {_rounded(median)}."
    for position in np.flatnonzero(is_small):
        unit = "millions" if amounts[position] < _LEAST_AMOUNT else "thousands"
        part = ", or only a part of the gross" if column == "revenue" else ""
        reason = f"{typical} Is this one in {unit}{part}?"
        yield Doubt(position, column, "units", reason)
    for position in np.flatnonzero(is_large):
        reason = f"{typical} Is this one in other units, or another currency?"
        yield Doubt(position, column, "units", reason)


def _out_of_proportion(budgets: pd.Series, grosses: pd.Series) -> Iterator[Doubt]:
    multiples = grosses / budgets
    budget_sizes, gross_sizes = budgets / budgets.median(), grosses / grosses.median()
    for position in np.flatnonzero(multiples > _HIGHEST_MULTIPLE):
        is_budget_odder = 1 / budget_sizes[position] > gross_sizes[position]
        yield Doubt(
            position,
            "budget" if is_budget_odder else "revenue",
            "units",
            f"The gross is {_rounded(multiples[position])} times the budget, which "
            "very few films have done. Are both in the same units?",
        )
    # In yen or won, even a small budget is a large number.
    large = max(_LARGE_BUDGET, budgets.median() / 4)
    is_token = (multiples < _TOKEN_SHARE) & (budgets >= large)
    is_inflated = is_token & (budget_sizes > _LARGEST_BUDGET_OVER_MEDIAN)
    for position in np.flatnonzero(is_inflated):
        reason = "It dwarfs the gross, and other budgets. Is it in another currency?"
        yield Doubt(position, "budget", "units", reason)
    for position in np.flatnonzero(is_token & ~is_inflated):
        yield Doubt(
            position,
            "revenue",
            "token gross",
            f"It is under 1% of the budget of {_rounded(budgets[position])}. Is this a "
            "streaming or video release, a part of the gross, or in thousands?",
        )


def _small_for_their_fame(grosses: pd.Series, votes: pd.Series) -> Iterator[Doubt]:
    """Find token grosses where there is no budget to show them."""
    famous = grosses[votes > votes[grosses.notna()].quantile(_FAMOUS_QUANTILE)]
    for position in famous.index[famous < _TOKEN_SHARE * famous.median()]:
        yield Doubt(
            position,
            "revenue",
            "token gross",
            f"Films with as many votes gross about {_rounded(famous.median())}. Is "
            "this a streaming release, a part of the gross, or in thousands?",
        )


def _rounded(amount: float) -> str:
    return f"{float(f'{amount:.3g}'):,.12g}"
