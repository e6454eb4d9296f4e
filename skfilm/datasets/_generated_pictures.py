"""Generated pictures with eight labels, for examples and tests."""

import colorsys

import numpy as np
from PIL import Image, ImageDraw

from skfilm.datasets._captions import EMOTION_EMOJIS


def make_pictures(
    n_pictures: int = 400, *, size: int = 64, random_state: int | None = 0
) -> tuple[list[Image.Image], np.ndarray]:
    """Generate abstract pictures, each labelled with one of eight emotions.

    The label sets the shapes and, roughly, their hue. It is there to be learnt, and
    says nothing of what a person would feel.

    Parameters
    ----------
    n_pictures : int, default=400
        How many to make. The labels take turns.
    size : int, default=64
        The side of each, in pixels.
    random_state : int or None, default=0
        Seeds the drawing.

    Returns
    -------
    pictures : list of PIL images
    emotions : ndarray of str

    Examples
    --------
    >>> from skfilm.datasets import make_pictures
    >>> pictures, emotions = make_pictures(3)
    >>> pictures[0].size, emotions.tolist()
    ((64, 64), ['blush', 'joy', 'heart'])
    """
    rng = np.random.default_rng(random_state)
    names = np.array(list(EMOTION_EMOJIS.values()))
    kinds = np.arange(n_pictures) % len(names)
    pictures = [_draw(kind / len(names), kind % 2 == 0, size, rng) for kind in kinds]
    return pictures, names[kinds]


def _draw(
    hue: float, rounded: bool, size: int, rng: np.random.Generator
) -> Image.Image:
    hue += rng.normal(0, 0.04)

    def colour(saturation: float, value: float) -> tuple[int, ...]:
        shares = colorsys.hsv_to_rgb(rng.normal(hue, 0.03) % 1, saturation, value)
        return tuple(round(255 * share) for share in shares)

    picture = Image.new("RGB", (size, size), colour(0.2, rng.uniform(0.7, 1)))
    pen = ImageDraw.Draw(picture)
    shape = pen.ellipse if rounded else pen.rectangle
    for x, y, radius in rng.uniform([0, 0, 0.08], [1, 1, 0.2], (6, 3)) * size:
        box = (x - radius, y - radius, x + radius, y + radius)
        shape(box, fill=colour(*rng.uniform(0.55, 1, 2)))
    return picture
