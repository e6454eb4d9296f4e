import pytest

from skfilm.datasets import make_pictures
from skfilm.neural._backend import keras


@pytest.fixture
def residual():
    """A small network of three residual blocks, with 14 layers that have weights."""

    def unit(features, name):
        features = keras.layers.Conv2D(4, 3, padding="same", name=f"conv_{name}")(
            features
        )
        return keras.layers.BatchNormalization(momentum=0.5, name=f"norm_{name}")(
            features
        )

    pixels = keras.Input((12, 16, 3))
    features = unit(keras.layers.Rescaling(1 / 255)(pixels), "stem")
    for block in "123":
        inner = keras.layers.ReLU()(unit(features, f"{block}a"))
        features = keras.ops.relu(features + unit(inner, f"{block}b"))
    return keras.Model(pixels, features)


@pytest.fixture
def files(tmp_path):
    pictures, emotions = make_pictures(16, size=24)
    paths = [tmp_path / f"{number}.png" for number in range(len(pictures))]
    for picture, path in zip(pictures, paths, strict=True):
        picture.save(path)
    return paths, emotions


@pytest.fixture
def passes(monkeypatch):
    """A list that gains an entry whenever a picture is read for a network."""
    from skfilm.image import _views

    def load_picture(picture, size, load=_views.load_picture):
        read.append(picture)
        return load(picture, size)

    read = []
    monkeypatch.setattr(_views, "load_picture", load_picture)
    return read
