"""Running totals of results by name, which can be read as of any day."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# One sortable integer holds a name's number and a day, so one search finds both.
_DAYS_A_NAME = 2**24
_LAST_DAY = _DAYS_A_NAME // 2 - 1


class Totals(NamedTuple):
    """What some names had achieved by some days. Each field has one row a query."""

    n_films: NDArray[np.float64]
    latest_day: NDArray[np.float64]
    weight: NDArray[np.float64]
    weighted_sum: NDArray[np.float64]
    best: NDArray[np.float64]
    latest: NDArray[np.float64]


class Ledger:
    """The results credited to each name, summed in order of time.

    Totals run forward within each name, so a later result can't reach an earlier
    total, even as rounding error.

    Parameters
    ----------
    names, days, weights, results : ndarray of shape (n_credits,)
        Each credit's name as a number from 0, its film's day, weight and result.
    """

    def __init__(
        self,
        names: NDArray[np.int64],
        days: NDArray[np.float64],
        weights: NDArray[np.float64],
        results: NDArray[np.float64],
    ) -> None:
        keys = _keys(names, days)
        # Ties go by result, so that the order of the table's rows doesn't matter.
        order = np.lexsort((results, keys))
        names, days = names[order], days[order]
        weights, results = weights[order], results[order]
        credits = pd.DataFrame(
            {"one": 1.0, "weight": weights, "sum": weights * results}
        )
        sums = credits.groupby(names, sort=False).cumsum().to_numpy()
        best = pd.Series(results).groupby(names, sort=False).cummax().to_numpy()
        totals = np.column_stack([sums[:, 0], days, sums[:, 1:], best, results])
        # A last row of zeros answers for a name with no earlier film.
        self._totals = np.vstack([totals, np.zeros(len(Totals._fields))])
        self._names = np.append(names, -1)
        self._keys = keys[order]

    def before(self, names: NDArray[np.int64], days: NDArray[np.float64]) -> Totals:
        """Return each name's totals over its films strictly before the given day."""
        rows = np.searchsorted(self._keys, _keys(names, days)) - 1
        return Totals(*self._totals[np.where(self._names[rows] == names, rows, -1)].T)


def _keys(names: NDArray[np.int64], days: NDArray[np.float64]) -> NDArray[np.int64]:
    return names * _DAYS_A_NAME + np.clip(days, -_LAST_DAY, _LAST_DAY).astype(np.int64)
