import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_ridge import KernelRidge

from skfilm import TreeKernelRegressor

X, Y = make_friedman1(300, random_state=0)


def fit(X, y, weights=None, **options):
    return TreeKernelRegressor(30, random_state=0, **options).fit(X, y, weights)


def test_the_kernel_is_scikit_learns_kernel_ridge():
    model = fit(X[:200], Y[:200], kernel_share=1, huber_delta=None)
    inside = X.clip(X[:200].min(axis=0), X[:200].max(axis=0))
    is_read = model.relevance_ > 0.05 * model.relevance_.mean()
    points = inside / X[:200].std(axis=0) * np.sqrt(0.2 * model.relevance_ * is_read)
    kernel, mean = Matern(nu=0.5)(points, points[:200]), Y[:200].mean()
    ridge = KernelRidge(1 / model.C, kernel="precomputed")
    expected = mean + ridge.fit(kernel[:200], Y[:200] - mean).predict(kernel[200:])
    np.testing.assert_allclose(model.predict(X[200:]), expected, atol=0.05)


def test_rows_of_no_weight_are_as_if_absent():
    weights = np.arange(300) % 3
    kept = weights > 0
    np.testing.assert_array_equal(
        fit(X, np.where(kept, Y, 1e6), weights).predict(X),
        fit(X[kept], Y[kept], weights[kept]).predict(X),
    )


def test_units_do_not_matter():
    scaled = fit(1e3 * X - 500, 1e8 * Y).predict(1e3 * X - 500)
    np.testing.assert_allclose(scaled, 1e8 * fit(X, Y).predict(X), rtol=1e-4)


def test_repeated_rows_and_no_penalty_still_fit():
    assert fit(np.tile(X, (3, 1)), np.tile(Y, 3), C=1e9).score(X, Y) > 0.8


def test_a_share_past_one_is_refused():
    with pytest.raises(ValueError, match="kernel_share"):
        fit(X, Y, kernel_share=50)
