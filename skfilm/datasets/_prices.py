"""The US price index, and amounts in the dollars of one year."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._validation import as_numbers


def load_us_prices() -> pd.Series:
    """Load the US consumer price index, to pass to a box-office model as ``prices``.

    Returns
    -------
    Series
        The Bureau of Labor Statistics' annual average for all urban consumers, by year,
        from 1913 to 2025.

    Examples
    --------
    >>> from skfilm.datasets import load_us_prices
    >>> prices = load_us_prices()
    >>> round(float(prices[2020] / prices[2000]), 2)
    1.5
    """
    return _index().set_index("year")["cpi"].copy()


def constant_dollars(
    amounts: Any, year: Any, *, to_year: Any = None
) -> NDArray[np.float64]:
    """Convert US dollars between years, by the consumer price index.

    The index is that of `load_us_prices`. Years after its last count as that one.

    Parameters
    ----------
    amounts : float or array-like
        Nominal amounts.
    year : int or array-like
        The year of each amount. A missing year gives a missing result.
    to_year : int or array-like, default=None
        The year whose dollars to return; by default the index's last.

    Returns
    -------
    ndarray
        The amounts at that year's prices.

    Examples
    --------
    >>> from skfilm.datasets import constant_dollars
    >>> constant_dollars([100, 100], [1980, 2000], to_year=2020).round()
    array([314., 150.])
    """
    target = _index()["cpi"].iloc[-1] if to_year is None else _price_level(to_year)
    return as_numbers(pd.Series(amounts, name="amounts")) * target / _price_level(year)


def _price_level(year: Any) -> NDArray[np.float64]:
    years, index = as_numbers(pd.Series(year, name="year")), _index()
    if (years < (first := index["year"].iloc[0])).any():
        raise ValueError(
            f"The price index starts in {first}, but a year is {np.nanmin(years):.0f}. "
            "Drop earlier films, or leave their year blank."
        )
    return np.interp(years, index["year"], index["cpi"])


@cache
def _index() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).parent / "data" / "cpi.csv")
