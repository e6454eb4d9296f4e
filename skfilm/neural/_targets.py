"""The check of y that the classifiers and regressors share."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array


def check_target(
    estimator: object, y: Any, n_rows: int, dtype: type | None
) -> np.ndarray:
    """Return y as a dense array, if it has a value for each row."""
    if y is None:
        raise ValueError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is "
            "None."
        )
    if sparse.issparse(y):
        y = y.toarray()
    elif isinstance(y, pd.Series | pd.DataFrame):
        if n_missing := y.isna().to_numpy().sum():
            raise ValueError(
                f"y has {n_missing} missing (NaN) values. Drop their rows."
            )
        # check_array would turn nullable integers and booleans into floats.
        y = y.astype(object).infer_objects()
    y = check_array(y, ensure_2d=False, dtype=dtype, input_name="y")
    if len(y) != n_rows:
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {n_rows} and {len(y)}. "
            "Give one target for each row."
        )
    return y
