import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from skfilm.metrics import make_ranking_scorer, make_threshold_scorer


def score(scorer, actual, predicted):
    """Score a model that predicts its input."""
    echo = LinearRegression(fit_intercept=False).fit([[1.0]], [1.0])
    return scorer(echo, np.reshape(predicted, (-1, 1)), actual)


@pytest.mark.parametrize(
    ("metric", "expected"), [("precision", 1 / 2), ("recall", 1 / 3), ("f1", 2 / 5)]
)
def test_a_rating_at_the_threshold_passes(metric, expected):
    scorer = make_threshold_scorer(8, metric=metric)
    assert score(scorer, [8, 9, 10, 7], [8, 7.9, 3, 9]) == pytest.approx(expected)


def test_recommending_nothing_scores_zero_without_a_warning():
    assert score(make_threshold_scorer(8, metric="precision"), [9, 3], [5, 5]) == 0


@pytest.mark.parametrize("actual", [[1, 3, 2], [-20, 20, 0]])
def test_ndcg_is_the_same_on_any_scale(actual):
    expected = (1 + 2 / np.log2(3)) / (2 + 1 / np.log2(3))
    assert score(make_ranking_scorer(2), actual, [0, 5, 9]) == pytest.approx(expected)


@pytest.mark.parametrize("actual", [[7], [7, 7]])
def test_any_order_of_equal_films_is_perfect(actual):
    assert score(make_ranking_scorer(), actual, range(len(actual))) == 1


@pytest.mark.parametrize(("k", "expected"), [(1, 1), (2, 2 / 3), (9, 2 / 5)])
def test_precision_at_k_shares_tied_places(k, expected):
    scorer = make_ranking_scorer(k, threshold=8)
    assert score(scorer, [8, 9, 2, 2, 2], [9, 5, 5, 5, 1]) == pytest.approx(expected)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="'accuracy'"):
        make_threshold_scorer(7, metric="accuracy")
    with pytest.raises(ValueError, match="NaN"):
        score(make_threshold_scorer(7), [8, np.nan], [8, 8])
