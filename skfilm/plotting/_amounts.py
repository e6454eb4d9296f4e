"""Axes of money, or of whatever else revenue is counted in."""

from functools import partial
from typing import Any

from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from skfilm.inspection._wording import format_amount, is_symbol
from skfilm.plotting._style import plain_text


def label_amounts(axis: Axis, name: str, unit: str) -> None:
    """Name an axis, once its limits are set, and give it ticks like $30M."""
    word = "" if is_symbol(unit) else unit
    axis.set_label_text(plain_text(f"{name} ({word})" if word else name, width=90))
    if axis.get_scale() == "log":
        low, high = axis.get_view_interval()
        steps = (1,) if high / low > 300 else (1, 3) if high / low > 30 else (1, 2, 5)
        is_narrow = high / low < 5
        axis.set_major_locator(MaxNLocator(5) if is_narrow else LogLocator(subs=steps))
    axis.set_major_formatter(FuncFormatter(partial(short_amount, unit=unit)))
    axis.set_minor_formatter(NullFormatter())


def short_amount(amount: float, position: Any = None, *, unit: str) -> str:
    """Return an amount for a tick or a bar, where a word would take too much room."""
    return plain_text(format_amount(amount, unit if is_symbol(unit) else ""))
