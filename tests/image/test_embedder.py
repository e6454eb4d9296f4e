import os
import pickle

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from skfilm import ImageEmbedder, _vector_cache
from skfilm.neural._backend import keras


@pytest.fixture(autouse=True)
def _empty_cache(monkeypatch):
    monkeypatch.setattr(_vector_cache, "_in_process", _vector_cache._Latest())


def quick(**parameters):
    return ImageEmbedder("simple", image_size=16, **parameters)


@pytest.mark.parametrize("selector", ["poster", ["poster"]])
def test_a_film_with_no_poster_gets_zeros(files, selector):
    films = pd.DataFrame({"poster": [str(files[0][0]), "", None], "year": 2000})
    vectors = make_column_transformer((quick(), selector)).fit_transform(films)
    assert vectors.any(axis=1).tolist() == [True, False, False]


def test_paths_images_and_arrays_agree(files):
    path = files[0][0]
    with Image.open(path) as image:
        vectors = quick().fit_transform([path, image, np.asarray(image)])
    np.testing.assert_allclose(vectors[1:], vectors[:2], atol=1e-6)


def test_cross_validation_embeds_each_picture_once(files, passes):
    cross_val_score(make_pipeline(quick(), RidgeClassifier()), *files, cv=2)
    assert sorted(p for p in passes if isinstance(p, os.PathLike)) == sorted(files[0])


def test_a_changed_file_is_embedded_anew_whatever_its_size_and_time(tmp_path):
    path = tmp_path / "poster.bmp"
    vectors = []
    for colour in ("red", "blue"):
        Image.new("RGB", (8, 8), colour).save(path)
        os.utime(path, (0, 0))
        vectors.append(quick().fit_transform([path]))
    assert not np.allclose(*vectors)


def test_memory_outlasts_the_process(files, passes, tmp_path):
    embedder = quick(memory=tmp_path / "vectors").fit(files[0])
    expected = embedder.transform(files[0])
    _vector_cache._in_process.clear()
    passes.clear()
    restored = pickle.loads(pickle.dumps(embedder))
    np.testing.assert_array_equal(restored.transform(files[0]), expected)
    assert passes == []


@pytest.mark.parametrize(
    "change", [{"image_size": 32}, {"second_view": True}, {"random_state": 1}]
)
def test_other_settings_share_no_vectors(files, change):
    first = quick().fit_transform(files[0])
    assert not np.allclose(quick().set_params(**change).fit_transform(files[0]), first)


def test_a_users_model_is_told_apart_by_more_than_its_weights(files, passes):
    def embedder(scale):
        layers = [keras.Input((4, 4, 3)), keras.layers.Rescaling(scale)]
        return ImageEmbedder(keras.Sequential(layers))

    first = embedder(1.0)
    vectors = first.fit_transform(files[0])
    np.testing.assert_allclose(embedder(2.0).fit_transform(files[0]), 2 * vectors)
    twin = clone(first).fit(files[0])
    passes.clear()
    twin.transform(files[0])
    assert passes == []


def test_a_missing_poster_file_is_named(files):
    with pytest.raises(FileNotFoundError, match=r"lost\.jpg"):
        quick().fit([*files[0], "lost.jpg"])
