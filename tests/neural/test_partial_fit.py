import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs

from skfilm import (
    Autoencoder,
    KerasDenseClassifier,
    KerasDenseRegressor,
    KerasRNNClassifier,
)

X, y = make_blobs(
    90, centers=[[-2, 0], [2, 0], [0, 3]], cluster_std=0.3, random_state=0
)


@pytest.mark.parametrize("network", [KerasDenseRegressor, Autoencoder])
def test_passes_add_up_to_a_fit_even_through_a_pickle(network):
    whole = network(epochs=4, batch_size=90, learning_rate=0.05, random_state=0)
    stepwise = clone(whole).partial_fit(X, y).partial_fit(X, y)
    stepwise = pickle.loads(pickle.dumps(stepwise)).partial_fit(X, y).partial_fit(X, y)
    assert stepwise.history_["loss"] == pytest.approx(
        whole.fit(X, y).history_["loss"], rel=1e-3
    )


def test_classes_may_come_one_at_a_time():
    model = KerasDenseClassifier(learning_rate=0.01, random_state=0)
    for label in [0, 1, 2] * 10:
        model.partial_fit(X[y == label], y[y == label], classes=[2, 0, 1])
    assert model.score(X, y) > 0.95
    assert model.current_epoch == 30


def test_a_refused_call_loses_nothing():
    model = KerasDenseClassifier((4,), random_state=0).partial_fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match="first partial_fit's classes"):
        model.partial_fit(X, y + 1)
    np.testing.assert_allclose(model.predict_proba(X), before, atol=1e-6)


def test_a_new_rate_or_a_frozen_layer_takes_effect():
    model = KerasDenseRegressor((4,), random_state=0).partial_fit(X, y)

    def moved():
        before = model.model_.get_weights()
        after = model.partial_fit(X, y).model_.get_weights()
        return [not np.array_equal(*pair) for pair in zip(before, after, strict=True)]

    model.model_.layers[1].trainable = False
    assert moved() == [False, False, True, True]
    model.set_params(learning_rate=0)
    assert not any(moved())


@pytest.mark.slow
def test_a_recurrent_network_keeps_its_first_vocabulary():
    model = KerasRNNClassifier(units=4, learning_rate=0.05, random_state=0)
    model.partial_fit(["a ghost", "a kiss"], ["horror", "romance"])
    for _ in range(15):
        model.partial_fit(["ghost train", "first kiss"], ["horror", "romance"])
    assert set(model.vocabulary_) == {"a", "ghost", "kiss"}
    assert model.predict(["kiss", "ghost"]).tolist() == ["romance", "horror"]
