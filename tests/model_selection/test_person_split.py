import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skfilm.model_selection import PersonSplit


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 9)), min_size=12))
def test_each_persons_training_ratings_precede_their_test_ratings(rows):
    ratings = pd.DataFrame(rows, columns=["user", "rated_on"], index=[0] * len(rows))
    (early_train, early_test), (train, test) = PersonSplit(2).split(ratings)
    assert sorted([*early_train, *early_test]) == train.tolist()
    assert sorted([*train, *test]) == list(range(len(rows)))
    last = ratings.iloc[train].groupby("user")["rated_on"].max()
    first = ratings.iloc[test].groupby("user")["rated_on"].min()
    assert (last[first.index] <= first).all()


def test_one_persons_export_needs_no_user_and_may_be_polars():
    export = pl.DataFrame({"rated_on": ["2024-05-01", None, *["2023-01-01"] * 8]})
    ((_, test),) = PersonSplit().split(export)
    assert test.tolist() == [0, 9]


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"user": [1, 1]}, "'rated_on'"), ({"user": [1, 2], "rated_on": 1}, "enough")],
)
def test_ratings_that_cannot_be_split_are_an_error(columns, message):
    with pytest.raises(ValueError, match=message):
        list(PersonSplit().split(pd.DataFrame(columns)))
