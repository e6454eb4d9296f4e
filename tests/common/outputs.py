"""Running and comparing any estimator's output."""

import numpy as np
import pandas as pd
from scipy import sparse


def output(estimator, X):
    """Return the finest result that the estimator offers, as a dense array."""
    for method in ("predict_proba", "predict", "transform"):
        if hasattr(estimator, method):
            result = getattr(estimator, method)(X)
            return result.toarray() if sparse.issparse(result) else np.asarray(result)
    raise TypeError(f"{estimator} has no output.")


def assert_same(actual, expected, tolerance):
    if actual.dtype.kind in "OUT":
        assert str(actual.tolist()) == str(expected.tolist())
    else:
        np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def take(X, rows):
    if isinstance(X, pd.DataFrame | pd.Series):
        return X.iloc[rows]
    return [X[row] for row in rows] if isinstance(X, list) else X[rows]
