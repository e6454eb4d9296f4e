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

from skfilm import ImageEmbedder
from skfilm.neural._backend import keras
from skfilm.pretrained import _vector_cache
from tests.text.tiny_model import write_tiny_siglip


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


@pytest.mark.parametrize(
    "change", [{"image_size": 32}, {"second_view": True}, {"precision": "float32"}]
)
def test_siglip_gives_unit_vectors_for_each_setting(files, tmp_path, change):
    embedder = ImageEmbedder(write_tiny_siglip(tmp_path / "siglip"))
    usual = embedder.fit_transform(files[0])
    changed = embedder.set_params(**change).fit_transform(files[0])
    np.testing.assert_allclose(np.linalg.norm([usual, changed], axis=2), 1, rtol=1e-5)
    assert np.abs(usual - changed).max() > 1e-4


def test_a_cut_off_picture_is_named_from_any_thread(files, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    files[0][5].write_bytes(files[0][5].read_bytes()[:60])
    with pytest.raises(ValueError, match=r"5\.png"):
        ImageEmbedder(write_tiny_siglip(tmp_path / "siglip")).fit_transform(files[0])
