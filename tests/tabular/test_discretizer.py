import numpy as np
import pytest

from skfilm import RevenueDiscretizer


def test_classes_are_equal_and_the_inverse_stays_inside_them():
    revenue = np.random.default_rng(0).lognormal(16, 2, 900)
    step = RevenueDiscretizer(9)
    assert np.bincount(step.fit_transform(revenue)).tolist() == [100] * 9
    assert step.transform(step.inverse_transform(range(9))).tolist() == list(range(9))
    assert step.transform([1, 1e12]).tolist() == [0, 8]


@pytest.mark.parametrize(
    ("revenue", "message"),
    [
        ([1, 2, None, 0, -1], "missing for 1, zero for 1, negative for 1 of 5"),
        ([1, 2], "lower n_classes"),
        ([1] * 20 + [2, 3, 4], "would be empty"),
    ],
)
def test_bad_revenue(revenue, message):
    with pytest.raises(ValueError, match=message):
        RevenueDiscretizer(3).fit(revenue)
