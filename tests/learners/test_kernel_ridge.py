import numpy as np
import pytest
from sklearn.datasets import make_circles

from skfilm import KernelRidgeClassifier


@pytest.mark.parametrize("noise", [0.1, 0.3, 0.6])
def test_confidence_follows_accuracy(noise):
    X, y = make_circles(2400, noise=noise, factor=0.4, random_state=0)
    model = KernelRidgeClassifier(n_components=50, random_state=0).fit(X[:400], y[:400])
    confidence = model.predict_proba(X[400:]).max(axis=1).mean()
    assert confidence == pytest.approx(model.score(X[400:], y[400:]), abs=0.05)


def test_one_row_a_class_is_enough():
    labels = ["joy", "sob", "angry"]
    assert (
        KernelRidgeClassifier().fit(np.eye(3), labels).predict(np.eye(3)).tolist()
        == labels
    )


def test_listing_each_row_twice_does_not_make_it_surer():
    X, y = make_circles(200, noise=0.4, factor=0.4, random_state=0)
    once, twice = (
        KernelRidgeClassifier().fit(np.tile(X, (n, 1)), np.tile(y, n)) for n in (1, 2)
    )
    assert twice.sharpness_ == pytest.approx(once.sharpness_, rel=0.1)
