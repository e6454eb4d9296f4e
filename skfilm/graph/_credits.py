"""One column of the film table, as pairs of a film and a name."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._cells import parse_list
from skfilm.table._names import name_key
from skfilm.table._schema import NUMBER_COLUMNS
from skfilm.table._validation import as_amounts, as_numbers

# Fixed, so that a film's band doesn't depend on other films.
_BAND_EDGES = [digit * 10**power for power in range(4, 12) for digit in (1, 2, 5)]
_BANDS = [f"under {_BAND_EDGES[0]:,}", *(f"from {edge:,}" for edge in _BAND_EDGES)]


class Credits(NamedTuple):
    """Film ``films[i]`` has name ``names[i]``, which indexes `keys` and `spellings`."""

    films: NDArray[np.int32]
    names: NDArray[np.int32]
    keys: list[str]
    spellings: list[str]


def read_credits(cells: pd.Series, separator: str) -> Credits:
    """Read a column. A budget's name is its band."""
    numbers: dict[str, int] = {}  # by spelling, so that each is folded only once
    by_key: dict[str, int] = {}
    spellings: list[str] = []
    names: list[int] = []
    counts = []
    for cell in _names_by_film(cells, separator):
        for name in cell:
            if name not in numbers:
                numbers[name] = by_key.setdefault(name_key(name), len(by_key))
                if len(by_key) > len(spellings):
                    spellings.append(name)
        distinct = {numbers[name] for name in cell}
        names += distinct
        counts.append(len(distinct))
    films = np.arange(len(cells), dtype=np.int32).repeat(np.array(counts, dtype=int))
    return Credits(films, np.array(names, dtype=np.int32), list(by_key), spellings)


def _names_by_film(cells: pd.Series, separator: str) -> Iterator[list[str]]:
    # One at a time: a list for every film keeps the garbage collector busy.
    if cells.name == "budget":
        budgets = as_amounts(cells)
        bands = np.searchsorted(_BAND_EDGES, budgets, side="right")
        for budget, band in zip(budgets, bands, strict=True):
            yield [] if math.isnan(budget) else [_BANDS[band]]
    elif cells.name in NUMBER_COLUMNS or pd.api.types.is_float_dtype(cells):
        # One blank turns a column of integers into floats, and 2001.0 is still 2001.
        for number in as_numbers(cells):
            yield [] if math.isnan(number) else [f"{number:.15g}"]
    else:
        for cell in cells.tolist():
            yield parse_list(cell, separator)
