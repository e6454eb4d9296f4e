"""Views of pictures, as a network takes them: plain, or mirrored and cropped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from PIL import Image, ImageOps

from skfilm.image._pictures import Picture, load_picture

Shape: TypeAlias = tuple[int, int]  # Height and width.

# The first layers' output is large: up to 13 MB a picture.
PICTURES_PER_PASS = 8


def plain_views(
    picture: Picture, shape: Shape, second: bool = False
) -> list[np.ndarray]:
    """Return the whole picture and, if asked, its centre, mirrored and undistorted."""
    image = load_picture(picture, max(shape))
    views = [_stretch(image, shape)]
    if second:
        views.append(_stretch(ImageOps.fit(image, shape[::-1]), shape)[:, ::-1])
    return views


def random_crops(maps: np.ndarray, zoom: float, rng: np.random.Generator) -> np.ndarray:
    """Cut a share of the height and width from each feature map, at its own place."""
    sizes = np.array(maps.shape[1:3])
    height, width = kept = np.maximum(sizes * (1 - zoom), 1).astype(int)
    corners = rng.integers(sizes - kept + 1, size=(len(maps), 2))
    return np.stack(
        [
            one[top : top + height, left : left + width]
            for one, (top, left) in zip(maps, corners, strict=True)
        ]
    )


def _stretch(image: Image.Image, shape: Shape, box: Any = None) -> np.ndarray:
    resized = image.resize(shape[::-1], Image.Resampling.BICUBIC, box)
    return np.asarray(resized, dtype=np.float32)


@dataclass
class FrozenViews:
    """The frozen layers' output for views of pictures, kept for as long as it fits.

    A view is settled by its row and number, so the budget changes no result. View 0 is
    the whole picture, and with ``flip`` the odd ones are mirrored.
    """

    pictures: Sequence[Picture]
    flip: bool = False
    zoom: float = 0.0
    spare_bytes: float = 0
    mean_colours: np.ndarray | None = None
    _kept: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.pictures)

    def outputs(
        self,
        views: list[tuple[int, int]],
        shape: Shape,
        frozen_layers: Callable[[np.ndarray], np.ndarray],
    ) -> np.ndarray:
        """Return the output for each (row, number of the view)."""
        found = {view: self._kept[view] for view in views if view in self._kept}
        new = [view for view in views if view not in found]
        for start in range(0, len(new), PICTURES_PER_PASS):
            group = new[start : start + PICTURES_PER_PASS]
            outputs = frozen_layers(
                np.stack([self._pixels(*view, shape) for view in group])
            )
            found.update(zip(group, outputs, strict=True))
            if outputs.nbytes <= self.spare_bytes:
                self.spare_bytes -= outputs.nbytes
                self._kept.update(zip(group, outputs, strict=True))
        return np.stack([found[view] for view in views])

    def _pixels(self, row: int, number: int, shape: Shape) -> np.ndarray:
        rng = np.random.default_rng([row, number])
        margin = rng.uniform(0, self.zoom) if number else 0
        left, top = rng.uniform(0, margin, 2)
        shares = np.minimum([left, top, left + 1 - margin, top + 1 - margin], 1)
        image = load_picture(self.pictures[row], max(shape))
        pixels = _stretch(image, shape, tuple(shares * np.tile(image.size, 2)))
        return pixels[:, ::-1] if self.flip and number % 2 else pixels
