"""Reaching inside a fitted system, or a search over one."""

from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted


def best_estimator(model: Any) -> Any:
    """Return a fitted model, from inside any searches around it."""
    while hasattr(model, "best_estimator_"):
        model = model.best_estimator_
    return model


def last_step(model: Any) -> Any:
    """Return the estimator at the end of a fitted model."""
    model = best_estimator(model)
    return model[-1] if isinstance(model, Pipeline) else model


def unwrap(model: Any, *, needs: str, source: str) -> tuple[Pipeline, Any]:
    """Return a system's earlier steps, and its last, which must have an attribute.

    ``source`` names, for the error, the functions that make such a system.
    """
    check_is_fitted(model)
    pipeline, last = best_estimator(model), last_step(model)
    if not isinstance(pipeline, Pipeline) or not hasattr(last, needs):
        raise TypeError(
            f"Expected a model from {source}, or a refitted search over one, "
            f"but got a {type(last).__name__}."
        )
    return pipeline[:-1], last
