"""How well each genre is predicted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import (
    ACCENT_COLOR,
    GUIDE_COLOR,
    MAIN_COLOR,
    get_axes,
    plain_text,
)
from skfilm.table._genre_matrix import as_genre_matrices


def plot_genre_scores(
    y_true: Any,
    y_pred: Any,
    genres: Sequence[Any] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot each genre's precision, recall and number of films, commonest first.

    A genre that is never predicted has no precision, and one with no film has no
    recall. Labels in Chinese use any installed font that has their characters.

    Parameters
    ----------
    y_true, y_pred : array-like or sparse matrix of shape (n_films, n_genres)
        Indicator matrices.
    genres : sequence of str, default=None
        The name of each column, such as ``MultiLabelBinarizer.classes_``. By default,
        the columns of ``y_true`` if it is a frame.
    ax : matplotlib Axes, default=None
        Where to draw.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from skfilm.plotting import plot_genre_scores
    >>> ax = plot_genre_scores([[1, 0], [1, 1]], [[1, 0], [0, 1]], ["Drama", "War"])
    """
    truth, predicted = as_genre_matrices(y_true, y_pred)
    if genres is None:
        genres = getattr(y_true, "columns", range(truth.shape[1]))
    if len(genres) != truth.shape[1]:
        raise ValueError(
            f"genres has {len(genres)} names, but y_true has {truth.shape[1]} columns. "
            "Pass the classes_ of the MultiLabelBinarizer that made it."
        )
    order = np.argsort(-truth.sum(axis=0), kind="stable")
    truth, predicted = truth[:, order], predicted[:, order]
    labels = [plain_text(genre) for genre in np.array(genres, dtype=object)[order]]
    hits, support = (truth & predicted).sum(axis=0), truth.sum(axis=0)
    with np.errstate(invalid="ignore"):
        precision, recall = hits / predicted.sum(axis=0), hits / support

    rows = np.arange(len(labels))
    ax = get_axes(ax, (6.5, 1.2 + 0.22 * len(rows)))
    ax.hlines(rows, precision, recall, color=GUIDE_COLOR, linewidth=1)
    ax.plot(precision, rows, "o", color=MAIN_COLOR, markersize=7, label="Precision")
    ax.plot(recall, rows, "D", color=ACCENT_COLOR, markersize=4.5, label="Recall")
    ax.set_yticks(rows, labels)
    ax.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.4, -0.6))
    ax.grid(alpha=0.2)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    counts = ax.secondary_yaxis("right")
    counts.set_yticks(rows, [f"{n_films:,}" for n_films in support])
    counts.set_ylabel("Films (support)")
    return with_fonts(ax)
