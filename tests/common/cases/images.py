import pandas as pd
from sklearn.datasets import make_blobs
from sklearn.preprocessing import normalize

import skfilm
from skfilm.datasets import make_pictures
from tests.common.cases import Case
from tests.common.cases.encoders import siglip_folder


def pictures_on_disk(folder):
    pictures, emotions = make_pictures(16, size=24)
    paths = [str(folder / f"{number}.png") for number in range(len(pictures))]
    for picture, path in zip(pictures, paths, strict=True):
        picture.save(path)
    return pd.Series(paths, name="poster"), emotions


def unit_vectors(folder):
    X, y = make_blobs(40, 8, cluster_std=5, random_state=0)
    return normalize(X), pd.Series(["love", "spy", "war"])[y].to_numpy()


CASES = [
    Case(
        "ImageEmbedder", lambda: skfilm.ImageEmbedder(siglip_folder()), pictures_on_disk
    ),
    Case(
        "ImageEmbedder-keras",
        lambda: skfilm.ImageEmbedder("simple", image_size=16),
        pictures_on_disk,
        tolerance=1e-4,
    ),
    Case(
        "make_emotion_classifier",
        lambda: skfilm.make_emotion_classifier(backbone=siglip_folder()),
        pictures_on_disk,
        tolerance=1e-4,
    ),
    Case(
        "make_emotion_classifier-keras",
        lambda: skfilm.make_emotion_classifier(backbone="simple"),
        pictures_on_disk,
        tolerance=1e-4,
        slow=True,
    ),
    Case("FewShotClassifier", skfilm.FewShotClassifier, unit_vectors),
    Case(
        "KernelRidgeClassifier",
        lambda: skfilm.KernelRidgeClassifier(random_state=0),
        unit_vectors,
    ),
]
