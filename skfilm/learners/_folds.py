"""The folds on which the genre learners score films that they never saw."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, check_cv
from sklearn.utils import check_scalar


def held_out_folds(
    cv: Any, X: Any, y: np.ndarray, rows: np.ndarray, random_state: Any
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Split some rows by a splitter or, for a number, into that many shuffled folds."""
    if not isinstance(cv, Integral):
        folds = check_cv(cv).split(X, y)
        return [(np.intersect1d(a, rows), np.intersect1d(b, rows)) for a, b in folds]
    check_scalar(cv, "cv", Integral, min_val=2)
    # A generator of its own, lest KFold draw from numpy's global one.
    seed = np.random.RandomState() if random_state is None else random_state
    splitter = KFold(max(2, min(int(cv), len(rows))), shuffle=True, random_state=seed)
    return [(rows[train], rows[test]) for train, test in splitter.split(rows)]
