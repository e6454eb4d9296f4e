"""A network's loss, epoch by epoch."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from skfilm._fitted import last_step
from skfilm.plotting._style import ACCENT_COLOR, MAIN_COLOR, get_axes


def plot_history(model: Any, *, ax: Axes | None = None) -> Axes:
    """Plot a network's training loss by epoch, and its validation loss if it has one.

    Parameters
    ----------
    model : estimator
        A fitted network, or a pipeline, system or search that ends in one.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> from skfilm import KerasDenseRegressor
    >>> from skfilm.plotting import plot_history
    >>> model = KerasDenseRegressor(epochs=3).fit([[0], [1]], [0, 1])
    >>> plot_history(model).get_xlabel()
    'Epoch'
    """
    history = _find_history(model)
    ax = get_axes(ax, size=(6, 3.6))
    epochs = np.arange(1, len(history["loss"]) + 1)
    ax.plot(epochs, history["loss"], ".-", color=MAIN_COLOR, label="Training")
    if "val_loss" in history:
        ax.plot(
            epochs, history["val_loss"], ".-", color=ACCENT_COLOR, label="Validation"
        )
        best = epochs[np.nanargmin(history["val_loss"])]
        ax.axvline(best, color=ACCENT_COLOR, linestyle=":", label=f"Best: epoch {best}")
    ax.set(xlabel="Epoch", ylabel="Loss")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return ax


def _find_history(model: Any) -> dict[str, list[float]]:
    model = last_step(model)
    if hasattr(model, "history_"):
        return model.history_
    for inner in ("model_", "learner_", "estimator_", "regressor_"):
        if hasattr(model, inner):
            return _find_history(getattr(model, inner))
    raise ValueError(
        f"{type(model).__name__} has no history_. Give a fitted Keras estimator, or a "
        "pipeline or search that ends in one."
    )
