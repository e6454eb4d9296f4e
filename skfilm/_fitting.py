"""What every ``fit`` shares: it is whole or nothing, and its weights are checked."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

Method = TypeVar("Method", bound=Callable[..., Any])


def all_or_nothing(fit: Method) -> Method:
    """Leave an estimator unfitted if this method is refused or interrupted.

    Restoring its old state would not do: in a Pipeline, the earlier steps have been
    refitted already.
    """

    @wraps(fit)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            for name in [name for name in vars(self) if name.endswith("_")]:
                del vars(self)[name]
            raise

    return cast(Method, guarded)


def plain_output(method: Method) -> Method:
    """Let the estimators inside this method pass arrays and sparse matrices along.

    ``set_output`` then applies only to what the method itself returns.
    """
    return config_context(transform_output="default")(method)


def check_weights(sample_weight: Any, n_rows: int) -> NDArray[np.float64]:
    """Return one weight a row, none negative and not all zero. None means ones."""
    weights = np.array(1.0 if sample_weight is None else sample_weight, dtype=float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight has the shape {weights.shape}, but there are {n_rows} rows."
        )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must hold no negative or missing value.")
    if n_rows and not weights.any():
        raise ValueError("sample_weight is zero for every row. Give some a weight.")
    return weights


def weight_parameter(estimator: Any) -> str | None:
    """Return the keyword by which an estimator's ``fit`` takes weights, if it does."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        inner = weight_parameter(last)
        return inner and f"{name}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def fit_weighted(estimator: Any, X: Any, y: Any, weights: Any) -> Any:
    """Fit an estimator, or a Pipeline that ends in one, with weights unless None."""
    if weights is None:
        return estimator.fit(X, y)
    if (keyword := weight_parameter(estimator)) is None:
        raise TypeError(
            f"{estimator!r:.80} takes no sample_weight, so it would ignore the "
            "weights. Choose an estimator that does, or fit without them."
        )
    # With routing on, a Pipeline would refuse "step__sample_weight".
    with config_context(enable_metadata_routing=False):
        return estimator.fit(X, y, **{keyword: weights})
