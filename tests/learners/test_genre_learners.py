import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from skfilm.learners._genre_blender import GenreBlender, _forward, _gradients, _Weights
from skfilm.learners._genre_scores import _ridge


def test_ridge_equals_scikit_learns_on_rescaled_columns():
    rng = np.random.default_rng(0)
    X, targets, freedom = (
        rng.normal(size=(30, 4)),
        rng.normal(size=(30, 2)),
        rng.random((4, 2)),
    )
    coef = _ridge(X, targets, 3.0, freedom)
    for genre, scale in enumerate(np.sqrt(freedom.T)):
        expected = (
            Ridge(3.0, fit_intercept=False).fit(X * scale, targets[:, genre]).coef_
        )
        np.testing.assert_allclose(coef[:, genre], expected * scale, atol=1e-5)


def test_gradients_equal_finite_differences():
    rng = np.random.default_rng(0)
    scores, genres = rng.normal(size=(20, 7)), rng.integers(2, size=(20, 3))
    fitted = GenreBlender([slice(1, 7)], n_hidden=4, max_steps=20, random_state=0)
    fitted.fit(scores, genres)
    weights = _Weights(*(part.astype(float) for part in fitted.weights_))

    scores = fitted._inputs(*fitted._read(scores)).astype(float)

    def loss():
        log_odds = _forward(weights, scores)[0]
        return (np.logaddexp(0, log_odds) - genres * log_odds).sum() / len(genres)

    for part, gradient in zip(
        weights, _gradients(weights, scores, genres, np.ones(20)), strict=True
    ):
        before, step = loss(), 1e-7 * rng.normal(size=part.shape)
        part += step
        np.testing.assert_allclose(loss() - before, (gradient * step).sum(), rtol=1e-3)
        part -= step


def test_a_column_before_the_blocks_does_not_shift_them():
    rng = np.random.default_rng(0)
    genres = rng.integers(2, size=(300, 3))
    scores = pd.DataFrame(genres + rng.normal(0, 0.2, genres.shape)).add_prefix(
        "text__"
    )
    scores.insert(0, "screens", rng.normal(size=300))
    blender = GenreBlender(["text", "absent"], n_hidden=1, random_state=0)
    assert (blender.fit(scores, genres).predict(scores) == genres).mean() > 0.95
    with pytest.raises(ValueError, match="no multiple of the 3 genres"):
        GenreBlender([slice(0, 4)]).fit(scores, genres)
