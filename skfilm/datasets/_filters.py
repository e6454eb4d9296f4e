"""Finding the pictures that show faces or text, so that they can be left out."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tqdm.auto import tqdm

from skfilm.image._pictures import as_pictures, load_picture
from skfilm.table._validation import import_extra

# Both detectors see a picture at about this size, so a large one takes no longer.
_SIDE = 512
_TEXT_SIDE = 256
_FACE_SIDE = 24  # The cascade's window.


def has_face(pictures: Any, *, verbose: bool = False) -> NDArray[np.bool_]:
    """Tell which pictures show a face from the front.

    It uses scikit-image's cascade, from the ``filters`` extra, with no download. Faces
    in profile, or under a twentieth of the picture's longer side, are missed.

    Parameters
    ----------
    pictures : sequence
        Paths, PIL images or arrays.
    verbose : bool, default=False
        Whether to show a progress bar.

    Returns
    -------
    ndarray of bool

    Examples
    --------
    >>> from skimage import data
    >>> from skfilm.datasets import has_face
    >>> has_face([data.astronaut(), data.rocket()]).tolist()
    [True, False]
    """
    cascade = import_extra("skimage.feature", "filters").Cascade(
        import_extra("skimage.data", "filters").lbp_frontal_face_cascade_filename()
    )

    def detect(image: Image.Image) -> bool:
        grey = np.asarray(image.convert("L"))
        return min(grey.shape) >= _FACE_SIDE and bool(
            cascade.detect_multi_scale(
                grey,
                scale_factor=1.2,
                step_ratio=1,
                min_size=(_FACE_SIDE, _FACE_SIDE),
                max_size=grey.shape,
            )
        )

    return _find(detect, pictures, verbose)


def has_text(pictures: Any, *, verbose: bool = False) -> NDArray[np.bool_]:
    """Tell which pictures show legible text, of at least three characters in a row.

    It uses RapidOCR, from the ``filters`` extra, with no download.

    Parameters
    ----------
    pictures : sequence
        Paths, PIL images or arrays.
    verbose : bool, default=False
        Whether to show a progress bar.

    Returns
    -------
    ndarray of bool

    Examples
    --------
    >>> from skimage import data
    >>> from skfilm.datasets import has_text
    >>> has_text([data.page()[:40], data.rocket()]).tolist()
    [True, False]
    """
    reader = _text_reader()

    def detect(image: Image.Image) -> bool:
        # The reader scales the shorter side up, which would make a thin strip enormous.
        width, height = (max(side, _TEXT_SIDE) for side in image.size)
        padded = image.crop((0, 0, width, height))
        return any(len(line) >= 3 for line in reader(padded).txts or ())

    return _find(detect, pictures, verbose)


@cache
def _text_reader() -> Any:
    settings = {"Det.limit_side_len": _TEXT_SIDE, "Global.log_level": "critical"}
    return import_extra("rapidocr", "filters").RapidOCR(params=settings)


def _find(
    detect: Callable[[Image.Image], bool], pictures: Any, verbose: bool
) -> NDArray[np.bool_]:
    found = []
    for picture in tqdm(as_pictures(pictures), unit="picture", disable=not verbose):
        image = load_picture(picture, _SIDE)
        image.thumbnail((_SIDE, _SIDE))
        found.append(detect(image))
    return np.array(found)
