"""What all plots share."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

MAIN_COLOR = "#1f5f8b"
ACCENT_COLOR = "#d1602d"
GUIDE_COLOR = "#8a8a8a"


def get_axes(ax: Axes | None, size: tuple[float, float] = (7, 4.5)) -> Axes:
    """Return the user's axes, or new ones of the given size in inches."""
    if ax is None:
        _, ax = plt.subplots(figsize=size, layout="constrained")
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def plain_text(label: Any, width: int = 40) -> str:
    """Return a user's text shortened to fit, and safe from matplotlib's mathtext."""
    text = " ".join(str(label).split())
    if len(text) > width:
        text = text[: width - 1] + "…"
    return text.replace("$", r"\$")
