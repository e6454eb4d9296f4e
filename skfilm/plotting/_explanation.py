"""One film's forecast, reason by reason."""

from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.utils import check_scalar

from skfilm.inspection._explain import explain
from skfilm.inspection._forecasts import as_one_film, film_titles
from skfilm.inspection._wording import is_symbol, leading_reasons
from skfilm.plotting._amounts import label_amounts, short_amount
from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import (
    ACCENT_COLOR,
    GUIDE_COLOR,
    MAIN_COLOR,
    get_axes,
    plain_text,
)


def plot_explanation(
    model: Any,
    film: Any,
    *,
    max_reasons: int = 10,
    unit: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Plot a waterfall from a film with nothing decided to this film's forecast.

    The steps are the parts that ``explain`` gives, the largest first, each labelled
    with the film's own cell. Revenue is on a log scale, where a factor has the same
    length wherever it comes.

    Parameters
    ----------
    model : estimator
        A fitted regressor of revenue or rating, or a search over one.
    film : DataFrame of one row, Series or dict
        The film to explain.
    max_reasons : int, default=10
        The most steps. The smallest are joined into one.
    unit : str, default=""
        What the amounts are in: a symbol such as ``"$"``, or a word.
    ax : Axes, default=None
        Where to draw.

    Examples
    --------
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.plotting import plot_explanation
    >>> films = make_films(100)
    >>> model = make_box_office_regressor().fit(films[:99], films["revenue"][:99])
    >>> plot_explanation(model, films[99:], unit="$").get_title()
    'Film 100'
    """
    check_scalar(max_reasons, "max_reasons", Integral, min_val=1)
    film = as_one_film(film)
    table = explain(model, film)
    parts, multiply = table.iloc[0], table.attrs["multiply"]
    symbol = unit if is_symbol(unit) else ""
    reasons = leading_reasons(parts, film.iloc[0], multiply, max_reasons, symbol)
    levels = np.array([parts.iloc[0], *(reason.end for reason in reasons)])
    rows = np.arange(len(reasons) + 2)

    ax = get_axes(ax, (8.5, 1.3 + 0.3 * len(rows)))
    ax.set_xscale("log" if multiply else "linear")
    steps = np.diff(levels)
    colors = np.where(steps >= 0, MAIN_COLOR, ACCENT_COLOR)
    ax.barh(rows[1:-1], steps, 0.6, left=levels[:-1], color=colors)
    ax.vlines(levels, rows[:-1], rows[1:], color=GUIDE_COLOR, lw=0.8, zorder=0)
    ax.plot(levels[[0, -1]], rows[[0, -1]], "o", color="black")

    amounts = [short_amount(v, unit=unit) if multiply else f"{v:.2f}" for v in levels]
    notes = [f"{r.effect} → {to}" for r, to in zip(reasons, amounts[1:], strict=True)]
    places = [levels[0], *np.maximum(levels[1:], levels[:-1]), levels[-1]]
    for row, note in enumerate([amounts[0], *notes, amounts[-1]]):
        where: dict[str, Any] = {"textcoords": "offset points", "va": "center"}
        ax.annotate(note, (places[row], row), (6, 0), size="small", **where)

    labels = ["With nothing decided", *(r.label for r in reasons), "Forecast"]
    ax.set_yticks(rows, [plain_text(label, 44) for label in labels])
    ends = np.array([levels.min(), levels.max()])
    ends = np.log(ends) if multiply else ends
    ends += max(np.ptp(ends), 0.1) * np.array([-0.06, 0.32])  # Room for the notes.
    ax.set(xlim=np.exp(ends) if multiply else ends, ylim=(rows[-1] + 0.6, -0.6))
    ax.set_title(plain_text(film_titles(film)[0], 60))
    if multiply:
        label_amounts(ax.xaxis, "Forecast revenue", unit)
    else:
        ax.set_xlabel("Forecast")
    return with_fonts(ax)
