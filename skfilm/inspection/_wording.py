"""Amounts, cells and reasons in words, for plots and the report."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skfilm.table._cells import parse_list
from skfilm.table._schema import LIST_COLUMNS
from skfilm.table._time import parse_dates

_COLUMN_NAMES = {"release_date": "Release", "collection": "Franchise"}
# Each pair states one fact, which Shapley values split between the two.
_RESTATED_BY = {"year": "release_date", "sequel": "collection"}


def is_symbol(unit: str) -> bool:
    """Tell "$" or "R$", which go before a number, from "yuan" or "admissions"."""
    return 0 < len(unit) <= 3 and not unit[-1].isalnum()


def format_amount(amount: float, unit: str = "") -> str:
    """Return an amount to three figures.

    Examples
    --------
    >>> format_amount(1.2345e9, "$"), format_amount(999_900, "admissions")
    ('$1.23B', '1M admissions')
    """
    if pd.isna(amount):
        return ""
    size = float(f"{abs(amount):.3g}")
    thousands = int(np.clip(np.log10(max(size, 1)) // 3, 0, 4))
    number = f"{size / 1000**thousands:g}{['', 'K', 'M', 'B', 'T'][thousands]}"
    text = f"{unit}{number}" if is_symbol(unit) else f"{number} {unit}".strip()
    return "−" * bool(amount < 0) + text


def format_chance(chance: float) -> str:
    """Return a chance as a percentage that never claims certainty."""
    if pd.isna(chance):
        return ""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def is_filled(cell: Any) -> bool:
    """Tell whether a cell holds anything."""
    if isinstance(cell, str):
        return bool(cell.strip())
    return len(cell) > 0 if pd.api.types.is_list_like(cell) else not pd.isna(cell)


def column_name(column: Any) -> str:
    """Return a column's name as a heading."""
    return _COLUMN_NAMES.get(column, str(column).replace("_", " ").capitalize())


def format_cell(column: Any, cell: Any, unit: str = "") -> str:
    """Return a cell as a person would write it."""
    if not is_filled(cell):
        return "undecided"
    if column == "runtime":
        return f"{float(cell):g} minutes"
    if column == "budget":
        return format_amount(float(cell), unit)
    if column == "release_date" or isinstance(cell, pd.Timestamp):
        date = pd.Timestamp(parse_dates(pd.Series([cell], name=column))[0])
        return f"{date.day} {date:%b %Y}"
    if column in LIST_COLUMNS or pd.api.types.is_list_like(cell):
        return ", ".join(parse_list(cell))
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return (
            f"{cell:,.12g}" if cell >= 10_000 else f"{cell:g}"
        )  # A year has no comma.
    return str(cell)


class Reason(NamedTuple):
    """One step of a waterfall: its part takes the forecast from `start` to `end`."""

    label: str
    effect: str
    start: float
    end: float


def leading_reasons(
    parts: pd.Series, film: pd.Series, multiply: bool, n_reasons: int, unit: str
) -> list[Reason]:
    """Return a row of `explain` as steps, the largest first and the rest as one."""
    scale = np.log if multiply else np.asarray
    effects = {
        column: float(scale(part))
        for column, part in parts.iloc[1:].items()
        if is_filled(film.get(column))
    }
    for column, fuller in _RESTATED_BY.items():
        if column in effects and fuller in effects:
            effects[fuller] += effects.pop(column)
    ranked = sorted(effects, key=lambda column: -abs(effects[column]))
    shown = ranked if len(ranked) <= n_reasons else ranked[: n_reasons - 1]
    steps = [
        (f"{column_name(c)}: {format_cell(c, film[c], unit)}", effects[c])
        for c in shown
    ]
    if rest := ranked[len(shown) :]:
        names = ", ".join(column_name(column).lower() for column in rest)
        steps.append((f"The rest: {names}", sum(effects[column] for column in rest)))

    reasons, level = [], float(parts.iloc[0])
    for label, effect in steps:
        end = level * np.exp(effect) if multiply else level + effect
        text = f"×{np.exp(effect):.2f}" if multiply else f"{effect:+.2f}"
        reasons.append(Reason(label, text.replace("-", "−"), level, end))
        level = end
    return reasons
