import numpy as np
import pandas as pd
import pytest

from skfilm import OwnColumns


def encode(train, test):
    step = OwnColumns(1).set_output(transform="pandas")
    return step.fit(pd.DataFrame({"x": train})).transform(pd.DataFrame({"x": test}))


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ([1, 2, 1e9, None], [0, 2, 1e12, None]),
        (["1", "2", "30", ""], ["1", "2", "30", ""]),
        (
            pd.to_datetime(["2001-01-01", "2002-01-01", "2003-01-01", None]),
            ["1999-01-01", "2002-01-01", "2020-01-01", None],
        ),
    ],
)
def test_numbers_and_dates_become_ranks_with_flagged_blanks(train, test):
    np.testing.assert_allclose(
        encode(train, test), [[-2 / 3, 0], [0, 0], [2 / 3, 0], [0, 1]], atol=1e-12
    )


def test_categories_and_lists_match_whatever_their_case():
    features = encode(["Heist|Spy", ["heist"], None], ["SPY", "unseen"])
    assert features.to_dict("list") == {
        "x_heist": [0, 0],
        "x_spy": [1, 0],
        "x_is_blank": [0, 0],
    }


def test_text_among_numbers_is_named():
    with pytest.raises(ValueError, match="'x' holds 'wide'"):
        encode([1, 2], ["wide"])
