import pandas as pd

import skfilm
from skfilm.datasets import make_pictures
from tests.common.cases import Case


def pictures_on_disk(folder):
    pictures, emotions = make_pictures(16, size=24)
    paths = [str(folder / f"{number}.png") for number in range(len(pictures))]
    for picture, path in zip(pictures, paths, strict=True):
        picture.save(path)
    return pd.Series(paths, name="poster"), emotions


CASES = [
    Case(
        "ImageEmbedder",
        lambda: skfilm.ImageEmbedder("simple", image_size=16),
        pictures_on_disk,
        tolerance=1e-4,
    ),
    Case(
        "make_emotion_classifier",
        lambda: skfilm.make_emotion_classifier(backbone="simple"),
        pictures_on_disk,
        tolerance=1e-4,
    ),
]
