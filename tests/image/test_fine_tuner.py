import pickle
import random

import numpy as np
import pytest
from PIL import Image
from sklearn.base import clone

from skfilm import ImageFineTuner, make_emotion_classifier
from skfilm.datasets import make_pictures
from skfilm.neural._backend import keras


def quick(backbone="simple", **parameters):
    settings = {
        "epochs": 2,
        "hidden_layer_sizes": 16,
        "image_size": 16,
        "random_state": 0,
    }
    return ImageFineTuner(backbone, **settings | parameters)


def test_the_simple_network_learns():
    pictures, emotions = make_pictures(240, size=16)
    model = quick(epochs=12, hidden_layer_sizes=64, dropout=0, learning_rate=3e-3)
    model.fit(pictures[:160], emotions[:160])
    assert model.score(pictures[160:], emotions[160:]) > 0.6


@pytest.mark.slow
@pytest.mark.weights
def test_the_paper_recipe_learns_from_a_few_hundred_pictures():
    pictures, emotions = make_pictures(280, size=64)
    model = make_emotion_classifier("paper").set_params(model__image_size=64)
    model.fit(pictures[:200], emotions[:200])
    restored = pickle.loads(pickle.dumps(model))
    assert restored.score(pictures[200:], emotions[200:]) > 0.35


@pytest.mark.parametrize(
    ("n_pictures", "rate"), [(100, 1e-2), (2337, 1e-3), (233_679, 1e-5), (10**6, 1e-5)]
)
def test_the_automatic_rate_is_the_published_one_at_its_size(n_pictures, rate):
    tuner = make_emotion_classifier("paper")["model"]
    assert tuner._learning_rate(n_pictures) == pytest.approx(rate, rel=1e-3)


def test_partial_fit_takes_pictures_a_batch_at_a_time(files):
    paths, emotions = files
    model = quick().partial_fit(paths[:4], emotions[:4], classes=emotions)
    model = pickle.loads(pickle.dumps(model)).partial_fit(paths[4:], emotions[4:])
    assert model.model_.get_layer("tuned").optimizer.iterations.numpy() == 2
    assert model.predict_proba(paths).shape == (16, 8)


def test_several_labels_a_picture():
    labels = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 4)
    pictures = [
        Image.new("RGB", (9, 7), (255 * red, 0, 255 * blue)) for red, blue in labels
    ]
    model = quick(epochs=30, dropout=0, learning_rate=3e-3).fit(pictures, labels)
    np.testing.assert_array_equal(model.predict(pictures), labels)


def test_only_unfrozen_layers_change_and_only_in_a_copy(residual, files):
    before = residual.get_weights()
    model = quick(residual, frozen=0.45).fit(*files)

    np.testing.assert_equal(residual.get_weights(), before)
    assert all(layer.trainable for layer in residual.layers)
    for part, names in {"frozen": ["stem", "1a", "1b"], "tuned": ["2a", "3b"]}.items():
        for name in (f"{kind}_{name}" for kind in ("conv", "norm") for name in names):
            old = residual.get_layer(name).get_weights()
            new = model.model_.get_layer(part).get_layer(name).get_weights()
            same = list(map(np.array_equal, old, new))
            assert all(same) if part == "frozen" else not same[0]


@pytest.mark.parametrize("frozen", [0, 1])
def test_the_saved_network_takes_pixels(residual, files, frozen):
    model = quick(residual, frozen=frozen).fit(*files)
    pixels = np.random.default_rng(0).integers(256, size=(3, 12, 16, 3))
    restored = pickle.loads(pickle.dumps(model))
    np.testing.assert_allclose(
        restored.model_(pixels), model.predict_proba(pixels), atol=1e-5
    )


def test_the_cache_saves_passes_and_changes_no_result(residual, files, passes):
    n_passes, results = [], []
    for cache_size in (100, 0.03, 0):
        passes.clear()
        model = quick(residual, frozen=0.45, epochs=8, cache_size=cache_size).fit(
            *files
        )
        n_passes.append(len(passes) - 16)  # Each file is also checked, once.
        results.append(model.predict_proba(files[0]))
    assert n_passes[0] <= 2 * 16 < n_passes[1] < n_passes[2] == 8 * 16
    np.testing.assert_allclose(results[:2], results[1:], atol=1e-5)


@pytest.mark.parametrize("fault", ["missing", "cut off"])
def test_a_bad_file_is_named_before_anything_else(files, fault):
    paths, emotions = files
    if fault == "missing":
        paths[-1].unlink()
    else:
        paths[-1].write_bytes(paths[-1].read_bytes()[:-60])
    with pytest.raises((FileNotFoundError, ValueError), match=r"15\.png"):
        quick(backbone="not even looked up").fit(paths, emotions)


def test_a_users_unseeded_dropout_is_repeatable(files):
    layers = [keras.layers.Conv2D(4, 3), keras.layers.Dropout(0.5)]
    backbone = keras.Sequential(
        [keras.Input((None, None, 3)), keras.layers.Rescaling(1 / 255), *layers]
    )
    models = [quick(backbone, frozen=0), clone(quick(backbone, frozen=0))]
    state = random.getstate()
    first, second = (model.fit(*files).predict_proba(files[0]) for model in models)
    np.testing.assert_allclose(first, second, atol=1e-5)
    assert random.getstate() == state


def test_warm_start_validation_and_momentum(residual, files):
    model = quick(residual, optimizer="sgd", momentum=0.5, validation_fraction=0.25)
    model.set_params(warm_start=True).fit(*files).fit(*files)
    assert len(model.history_["val_loss"]) == 4
    assert model.model_.get_layer("tuned").optimizer.momentum == 0.5


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"frozen": 83}, "frozen == 83"),
        ({"n_views": 0}, "n_views == 0"),
        ({"backbone": "resnet"}, "backbone='resnet' is not known.*resnet50"),
    ],
)
def test_bad_parameters(files, parameters, message):
    with pytest.raises(ValueError, match=message):
        quick(**parameters).fit(*files)
