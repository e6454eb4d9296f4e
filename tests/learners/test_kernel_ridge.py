import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.utils.estimator_checks import check_estimator

from skfilm.learners._kernel_ridge import KernelRidgeClassifier


def test_scikit_learn_checks():
    results = check_estimator(KernelRidgeClassifier(), on_skip=None, on_fail=None)
    assert [each["check_name"] for each in results if each["status"] == "failed"] == []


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
