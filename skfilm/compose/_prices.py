"""The price level at which each film is made and seen."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.table._time import release_year


class PriceLevels:
    """Each film's price level, as a multiple of the latest training film's.

    An undated film is priced like that one. Years between those of the index are
    interpolated, and years beyond them count as the nearest. With no index, all are 1.
    """

    def __init__(self, prices: Any, films: pd.DataFrame) -> None:
        self._index = _checked({0: 1} if prices is None else prices)
        self._latest_year = np.nanmax(release_year(films), initial=0)

    def __call__(self, films: pd.DataFrame) -> NDArray[np.float64]:
        years = np.nan_to_num(release_year(films), nan=self._latest_year)
        return np.interp(years, *self._index) / np.interp(
            self._latest_year, *self._index
        )

    def deflate(self, films: pd.DataFrame) -> pd.DataFrame:
        """Return the films with their budgets at constant prices."""
        if "budget" not in films:
            return films
        return films.assign(budget=films["budget"] / self(films))


def _checked(prices: Any) -> NDArray[np.float64]:
    """Return an index's years and levels."""
    try:
        index = np.array(sorted(dict(prices).items()), dtype=float).T
    except (TypeError, ValueError):
        index = np.empty(0)
    if index.ndim != 2 or not (np.isfinite(index).all() and (index[1] > 0).all()):
        raise ValueError(
            "prices must be a Series or dict from years to positive price levels, such "
            f"as skfilm.datasets.load_us_prices(), but got {prices!r:.80}."
        )
    return index
