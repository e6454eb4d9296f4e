"""Which columns matter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import GUIDE_COLOR, MAIN_COLOR, get_axes, plain_text


def plot_importance(
    result: Any, columns: Sequence[Any], *, ax: Axes | None = None
) -> Axes:
    """Plot how much a score falls when each column of the film table is shuffled.

    Columns that the model doesn't read are left out.

    Parameters
    ----------
    result : Bunch
        What scikit-learn's ``permutation_importance`` returned, best on later films.
    columns : sequence of str
        The columns of the table that it was given.
    ax : Axes, default=None
        Where to draw.

    Examples
    --------
    >>> from sklearn.inspection import permutation_importance
    >>> from skfilm import make_box_office_regressor
    >>> from skfilm.datasets import make_films
    >>> from skfilm.plotting import plot_importance
    >>> films = make_films(200)
    >>> X, y = films[["title", "budget", "runtime"]], films["revenue"]
    >>> model = make_box_office_regressor().fit(X[:150], y[:150])
    >>> result = permutation_importance(model, X[150:], y[150:], random_state=0)
    >>> ax = plot_importance(result, X.columns)
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['runtime', 'budget']
    """
    drops = np.asarray(result["importances"])
    if len(columns) != len(drops):
        raise ValueError(
            f"Got {len(columns)} column names for {len(drops)} importances."
        )
    read = np.flatnonzero(np.abs(drops).max(axis=1) > 1e-9)
    order = read[np.argsort(drops[read].mean(axis=1))]
    rows = np.arange(len(order))

    ax = get_axes(ax, (7, 1.2 + 0.28 * len(order)))
    mean, spread = drops[order].mean(axis=1), drops[order].std(axis=1)
    ax.barh(rows, mean, xerr=spread, color=MAIN_COLOR, ecolor=GUIDE_COLOR)
    ax.set_yticks(rows, [plain_text(list(columns)[position]) for position in order])
    ax.set_xlabel("Fall in score when the column is shuffled")
    return with_fonts(ax)
