"""The price level at which each film is made and seen."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skfilm.datasets._prices import constant_dollars
from skfilm.table._time import release_year

_FIRST_INDEXED_YEAR = 1913


class PriceLevels:
    """What a dollar of each film's time is worth, in constant dollars.

    The index is that of the year before a film opens, as its own year's isn't known
    yet. An undated film is priced like the latest of the training films.
    """

    def __init__(self, films: pd.DataFrame) -> None:
        self.latest_year = np.nanmax(release_year(films), initial=0)

    def __call__(self, films: pd.DataFrame) -> NDArray[np.float64]:
        years = np.nan_to_num(release_year(films), nan=self.latest_year)
        return constant_dollars(1.0, np.maximum(years - 1, _FIRST_INDEXED_YEAR))
