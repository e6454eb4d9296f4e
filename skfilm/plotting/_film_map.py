"""Films laid out by their vectors."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.manifold import TSNE
from sklearn.utils import check_array, check_random_state

from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import MAIN_COLOR, get_axes, plain_text
from skfilm.table._cells import parse_lists
from skfilm.table._schema import NUMBER_COLUMNS
from skfilm.table._validation import as_amounts, as_frame, as_numbers

_LABEL_COLORS = [f"C{n}" for n in (0, 1, 2, 3, 4, 5, 6, 8, 9)]  # C7 is grey
_BLANK_COLOR = "#cccccc"
_DOTS: dict[str, Any] = {"s": 12, "linewidths": 0}


def plot_film_map(
    vectors: Any,
    films: pd.DataFrame,
    *,
    color: str | None = None,
    titles: Sequence[str] = (),
    projection: Any = None,
    max_films: int = 2000,
    random_state: Any = 0,
    ax: Axes | None = None,
) -> Axes:
    """Plot films in two dimensions, with similar vectors close together.

    A film whose vector is all zeros has no place, and is left out.

    Parameters
    ----------
    vectors : array of shape (n_films, n_components), or fitted transformer
        A row for each film, or a step such as `GraphNode2Vec` that makes them.
    films : DataFrame
        The film table.
    color : str, default=None
        The column to colour by. Numbers get a colour bar. Otherwise the nine commonest
        labels get a colour, and a film with several of them takes the rarest.
    titles : sequence of str, default=()
        Films to name on the map.
    projection : transformer, default=None
        What reduces the vectors to two dimensions, such as ``PCA(2)``. None is t-SNE,
        which keeps neighbours together but not the distances between clusters.
    max_films : int, default=2000
        Beyond this many films, plot a random sample that includes `titles`.
    random_state : int, RandomState or None, default=0
        Seeds the sample and t-SNE.
    ax : Axes, default=None
        Where to draw.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from skfilm import GraphNode2Vec
    >>> from skfilm.datasets import make_films
    >>> from skfilm.plotting import plot_film_map
    >>> films = make_films(30)
    >>> ax = plot_film_map(GraphNode2Vec().fit(films), films, color="genres")
    """
    films = as_frame(films)
    titles = [titles] if isinstance(titles, str) else list(titles)
    for column in (color, "title" if titles else None):
        if column is not None and column not in films:
            raise ValueError(
                f"The films have no column {column!r}, only {list(films)[:20]}."
            )
    if hasattr(vectors, "transform") and not isinstance(vectors, pd.DataFrame):
        vectors = vectors.transform(films)
    vectors = check_array(vectors, input_name="vectors", ensure_min_features=2)
    if len(vectors) != len(films):
        raise ValueError(
            f"There are {len(vectors)} vectors for {len(films)} films. Pass one a film."
        )

    is_named = films["title"].isin(titles) if titles else np.zeros(len(films), bool)
    rows = _sample(vectors, np.asarray(is_named), max_films, random_state)
    shown = films.iloc[rows]
    if titles and (absent := set(titles).difference(shown["title"])):
        raise ValueError(
            f"No film with a vector has the titles {sorted(absent)}. Check their "
            "spelling in the 'title' column."
        )
    if projection is None:
        perplexity = min(30, (len(rows) - 1) / 3)
        projection = TSNE(perplexity=perplexity, random_state=random_state)
    points = np.asarray(clone(projection).fit_transform(vectors[rows]))[:, :2]

    ax = get_axes(ax, (7.5, 5.5))
    if color is None:
        ax.scatter(*points.T, color=MAIN_COLOR, **_DOTS)
    elif color in NUMBER_COLUMNS or shown[color].dtype.kind in "iuf":
        _color_by_number(ax, points, shown[color])
    else:
        _color_by_label(ax, points, shown[color])
    if titles:
        named = shown["title"].isin(titles).to_numpy()
        _name_films(ax, points[named], shown["title"][named])
    ax.set_axis_off()  # the coordinates mean nothing
    if len(rows) < len(films):
        ax.set_title(f"{len(rows):,} of {len(films):,} films", fontsize="medium")
    return with_fonts(ax)


def _sample(
    vectors: NDArray[Any], is_named: NDArray[np.bool_], size: int, random_state: Any
) -> NDArray[np.intp]:
    rows = check_random_state(random_state).permutation(
        np.flatnonzero(vectors.any(axis=1))
    )
    rows = rows[np.argsort(~is_named[rows], kind="stable")]
    rows = rows[: max(size, is_named.sum())]
    if len(rows) < 3:
        raise ValueError(
            f"A map needs at least 3 films with a vector, but has {len(rows)}. A film "
            "has one if it shares a name with the training films."
        )
    return np.sort(rows)


def _color_by_number(ax: Axes, points: NDArray[Any], column: pd.Series) -> None:
    is_money = column.name in ("budget", "revenue")
    values = as_amounts(column) if is_money else as_numbers(column)
    is_known = ~np.isnan(values)
    ax.scatter(*points[~is_known].T, color=_BLANK_COLOR, **_DOTS)
    if is_known.any():
        scale = "log" if is_money else "linear"
        x, y = points[is_known].T
        dots = ax.scatter(x, y, c=values[is_known], norm=scale, **_DOTS)
        ax.figure.colorbar(dots, ax=ax, label=plain_text(column.name), shrink=0.7)


def _color_by_label(ax: Axes, points: NDArray[Any], column: pd.Series) -> None:
    cells = parse_lists(column)
    counts = Counter(chain.from_iterable(cells))
    labels = [label for label, _ in counts.most_common(len(_LABEL_COLORS))]
    ranks = {label: rank for rank, label in enumerate(labels)}
    rarest = np.array(
        [max((ranks.get(label, -1) for label in cell), default=-1) for cell in cells]
    )
    legend = []
    for rank, label in [(-1, "other or blank"), *enumerate(labels)]:
        if (rarest == rank).any():
            color = _LABEL_COLORS[rank] if rank >= 0 else _BLANK_COLOR
            dots = ax.scatter(*points[rarest == rank].T, color=color, **_DOTS)
            legend.append((dots, plain_text(label, 24)))
    handles, texts = zip(*legend, strict=True)
    ax.legend(
        handles,
        texts,
        title=plain_text(column.name),
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        frameon=False,
        markerscale=2,
    )


def _name_films(ax: Axes, points: NDArray[Any], titles: pd.Series) -> None:
    texts = [plain_text(title) for title in titles]
    ax.scatter(points[:, 0], points[:, 1], s=30, facecolors="none", edgecolors="black")
    for text, point in zip(texts, points, strict=True):
        ax.annotate(
            text,
            point,
            xytext=(0, 5),
            textcoords="offset points",
            horizontalalignment="center",
            fontsize="small",
            path_effects=[withStroke(linewidth=2.5, foreground="white")],
        )
