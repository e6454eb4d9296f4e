"""Pictures, each with its likeliest emotions."""

import math
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from PIL import ImageOps
from sklearn.utils import check_scalar

from skfilm.image._pictures import as_pictures, load_picture
from skfilm.plotting._fonts import with_fonts
from skfilm.plotting._style import MAIN_COLOR, get_axes, plain_text

_MOST_PICTURES = 60
_PIXELS = 256
_INCHES = 1.8
# In sides of a picture.
_GAP = 0.1
_LINE = 0.13


def plot_emotions(
    model: Any, pictures: Any, *, k: int = 3, n_columns: int = 4, ax: Axes | None = None
) -> Axes:
    """Show pictures in a grid, each above its likeliest labels and their chances.

    Parameters
    ----------
    model : fitted classifier
        It takes pictures, and has ``predict_proba``.
    pictures : sequence
        Up to 60 paths, PIL images or arrays.
    k : int, default=3
        How many labels to show for each.
    n_columns : int, default=4
        How many pictures to put in a row.
    ax : Axes, optional
        Where to draw.

    Returns
    -------
    Axes

    Examples
    --------
    >>> from skfilm import make_emotion_classifier
    >>> from skfilm.datasets import make_pictures
    >>> from skfilm.plotting import plot_emotions
    >>> pictures, emotions = make_pictures(16)
    >>> model = make_emotion_classifier(backbone="simple").fit(pictures, emotions)
    >>> len(plot_emotions(model, pictures[:4]).images)
    4
    """
    check_scalar(k, "k", Integral, min_val=1)
    check_scalar(n_columns, "n_columns", Integral, min_val=1)
    shown = as_pictures(pictures)
    if len(shown) > _MOST_PICTURES:
        raise ValueError(
            f"{len(shown)} pictures are too many to see. Give {_MOST_PICTURES} at most."
        )
    chances = model.predict_proba(pictures)
    k, n_columns = min(k, chances.shape[1]), min(n_columns, len(shown))
    cell_width, cell_height = 1 + _GAP, 1 + k * _LINE + _GAP
    width = n_columns * cell_width - _GAP
    height = math.ceil(len(shown) / n_columns) * cell_height - _GAP
    ax = get_axes(ax, (width * _INCHES, height * _INCHES))

    for place, (picture, row) in enumerate(zip(shown, chances, strict=True)):
        left, top = place % n_columns * cell_width, place // n_columns * cell_height
        square = ImageOps.pad(
            load_picture(picture, _PIXELS), (_PIXELS,) * 2, color="white"
        )
        ax.imshow(square, extent=(left, left + 1, top + 1, top))
        for rank, best in enumerate(np.argsort(-row, kind="stable")[:k]):
            line = top + 1 + (rank + 0.6) * _LINE
            ax.barh(line, row[best], 0.85 * _LINE, left, color=MAIN_COLOR, alpha=0.25)
            label = plain_text(model.classes_[best], width=18)
            ax.text(left + 0.02, line, label, va="center", size=9)
            ax.text(
                left + 0.98, line, f"{row[best]:.0%}", va="center", ha="right", size=9
            )
    ax.set(xlim=(0, width), ylim=(height + _LINE / 10, 0))
    ax.set_axis_off()
    return with_fonts(ax)
