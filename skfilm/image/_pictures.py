"""Pictures of any kind in, upright 8-bit RGB out."""

import os
import struct
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from skfilm.table._validation import as_column

Picture: TypeAlias = Path | Image.Image | np.ndarray

MAX_PIXELS = 80_000_000
# Named, because Pillow would otherwise hand a PostScript file to Ghostscript to run.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")

_WHITE_16_BIT = 65535


def as_pictures(X: Any) -> list[Picture]:
    """Return the pictures of X, still unread. None of them may be blank."""
    pictures = as_pictures_or_blanks(X)
    given = [picture for picture in pictures if picture is not None]
    if len(given) < len(pictures):
        row = next(row for row, picture in enumerate(pictures) if picture is None)
        raise ValueError(
            f"{len(pictures) - len(given)} of {len(pictures)} rows have no picture, "
            f"starting with row {row}. Drop those rows."
        )
    return given


def as_pictures_or_blanks(X: Any) -> list[Picture | None]:
    """Return the pictures of X, still unread, with None for each blank cell."""
    is_array = isinstance(X, np.ndarray) and X.dtype.kind in "biuf"
    if isinstance(X, str | os.PathLike | Image.Image) or (
        is_array and X.ndim == 3 and X.shape[2] in (3, 4)
    ):
        raise ValueError(
            "Expected a sequence of pictures, but got a single one or a path. Wrap it "
            "in a list, or list a folder's pictures with skfilm.datasets.read_images."
        )
    cells = X if is_array and X.ndim > 2 else as_column(X)
    if len(cells) == 0:
        raise ValueError("Expected at least one picture, but got none.")
    return [_as_picture(cell, row) for row, cell in enumerate(cells)]


def _as_picture(cell: Any, row: int) -> Picture | None:
    if isinstance(cell, Image.Image | np.ndarray):
        return cell
    if isinstance(cell, str | os.PathLike):
        return Path(cell).expanduser() if str(cell).strip() else None
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return None
    raise TypeError(
        f"Row {row} holds {cell!r:.60}, which is not a picture. "
        "Give a path, a PIL image or a NumPy array."
    )


def load_picture(picture: Picture, size: int | None = None) -> Image.Image:
    """Return a picture upright, in 8-bit RGB, on white where it was transparent.

    A JPEG far larger than ``size`` pixels a side is decoded at a smaller scale.
    """
    if isinstance(picture, np.ndarray):
        return _as_rgb(_from_array(picture))
    if isinstance(picture, Image.Image):
        name = getattr(picture, "filename", None) or "a PIL image"
    else:
        name = require_file(picture)
    try:
        if isinstance(picture, Image.Image):
            _check_pixels(*picture.size)
            return _as_rgb(ImageOps.exif_transpose(picture))
        with Image.open(picture, formats=FORMATS) as image:
            _check_pixels(*image.size)
            if size:
                image.draft(None, (2 * size, 2 * size))
            return _as_rgb(ImageOps.exif_transpose(image))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise ValueError(
            f"Refused {name}: a picture may have {MAX_PIXELS:,} pixels at most. "
            "Scale it down."
        ) from error
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise ValueError(
            f"Could not read {name} ({error}). It may be cut off, or in none of the "
            f"formats {', '.join(FORMATS)}. Replace it or leave it out."
        ) from error


def require_file(path: Path) -> Path:
    """Return the path of a picture, if it is a file."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no picture at {path}. Give the path of a file on this computer, "
            f"either absolute or from {Path.cwd()}."
        )
    return path


def _check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError(f"It is {width} by {height} pixels.")


def _as_rgb(image: Image.Image) -> Image.Image:
    # Pillow's own conversion clips deep grey to white.
    if image.mode.startswith("I;16"):
        image = _from_array(np.asarray(image).astype(np.uint16))
    elif image.mode in ("I", "F"):
        image = _from_array(np.asarray(image))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image.convert("RGB")


def _from_array(pixels: np.ndarray) -> Image.Image:
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    if (
        pixels.ndim < 2
        or pixels.shape[2:] not in ((), (3,), (4,))
        or not 0 < pixels.shape[0] * pixels.shape[1] <= MAX_PIXELS
        or pixels.dtype.kind not in "biuf"
    ):
        raise ValueError(
            f"An array of {pixels.dtype} with shape {pixels.shape} is not a picture. "
            "Give numbers of shape (height, width), or (height, width, channels) with "
            f"1, 3 or 4 channels, and {MAX_PIXELS:,} pixels at most."
        )
    if pixels.dtype != np.uint8:
        scale = np.float32(255 / _white_level(pixels))
        pixels = np.rint(pixels * scale).astype(np.uint8)
    return Image.fromarray(pixels)


def _white_level(pixels: np.ndarray) -> int:
    darkest, lightest = pixels.min(), pixels.max()
    if pixels.dtype == np.uint16:
        return _WHITE_16_BIT
    if not 0 <= darkest <= lightest <= 255:
        raise ValueError(
            f"A picture's values run from {darkest} to {lightest}. Give them from 0 "
            "to 255, from 0.0 to 1.0, or as uint16; each backbone does its own scaling."
        )
    return 1 if pixels.dtype.kind in "bf" and lightest <= 1 else 255
