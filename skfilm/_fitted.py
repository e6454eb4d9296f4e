"""Reaching inside a fitted model: through searches, freezing and nested pipelines."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted


def best_estimator(model: Any) -> Any:
    """Return a model from inside any searches or ``FrozenEstimator`` around it."""
    if isinstance(model, FrozenEstimator):
        return best_estimator(model.estimator)
    if hasattr(model, "best_estimator_"):
        return best_estimator(model.best_estimator_)
    return model


def steps_of(model: Any) -> list[Any]:
    """Return the estimators that a film passes through, in order."""
    model = best_estimator(model)
    if not isinstance(model, Pipeline):
        return [model]
    steps = [step for _, step in model.steps if step not in (None, "passthrough")]
    return [inner for step in steps for inner in steps_of(step)]


def last_step(model: Any) -> Any:
    """Return the estimator at the end of a model."""
    return steps_of(model)[-1]


def unwrap(model: Any, *, needs: str, source: str) -> tuple[Callable[[Any], Any], Any]:
    """Return a function that runs a model's earlier steps, and its last step.

    The last must have the public method or attribute ``needs``. ``source`` names, for
    the error, the functions that make such a model.
    """
    check_is_fitted(model)
    *earlier, last = steps_of(model)
    if not hasattr(last, needs):
        raise TypeError(
            f"Expected a model from {source}, or any whose last step has {needs}, "
            f"but got a {type(last).__name__}."
        )
    return partial(_transform, earlier), last


def _transform(steps: list[Any], X: Any) -> Any:
    return reduce(lambda table, step: step.transform(table), steps, X)
