import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skfilm.datasets import make_films
from skfilm.model_selection import TemporalSplit, temporal_train_test_split


def year_spans(films, splitter):
    return [
        (
            films["year"][train].max(),
            films["year"][test].min(),
            films["year"][test].max(),
        )
        for train, test in splitter.split(films)
    ]


def test_test_years_and_gap():
    films = pd.DataFrame({"year": range(2000, 2018)})
    assert year_spans(films, TemporalSplit(2, test_years=3)) == [
        (2011, 2012, 2014),
        (2014, 2015, 2017),
    ]
    assert year_spans(films, TemporalSplit(1, test_years=3, gap=2)) == [
        (2012, 2015, 2017)
    ]


def test_default_periods_hold_equally_many_films():
    films = pd.DataFrame(
        {"year": [*range(1950, 1960), *[2000] * 10, *[2001, 2002] * 5]}
    )
    assert year_spans(films, TemporalSplit(2)) == [
        (1959, 2000, 2000),
        (2000, 2001, 2002),
    ]


@given(
    st.lists(st.integers(0, 1500), min_size=4, max_size=40, unique=True),
    st.integers(1, 3),
)
def test_training_films_come_first_and_none_is_tested_twice(days, n_splits):
    dates = pd.Timestamp("2000-01-01") + pd.to_timedelta(days * 2, unit="D")
    folds = list(TemporalSplit(n_splits).split(pd.DataFrame({"release_date": dates})))
    assert len(folds) == n_splits
    assert all(dates[train].max() < dates[test].min() for train, test in folds)
    everything = np.concatenate([folds[0][0], *(test for _, test in folds)])
    assert sorted(everything) == list(range(len(dates)))


def test_the_date_beats_the_year_and_time_column_beats_both():
    films = pd.DataFrame(
        {
            "year": [2000, 2001],
            "release_date": ["2002-01-05", None],
            "shot": [1998, 1999],
        }
    )
    assert next(TemporalSplit(1).split(films))[1].tolist() == [0]
    assert next(TemporalSplit(1, time_column="shot").split(films))[1].tolist() == [1]


def test_a_year_with_an_undated_film_is_not_cut():
    dates = ["2000-03-01", "2001-02-01", "2001-06-01", None, "2001-12-01"]
    films = pd.DataFrame({"release_date": dates, "year": [2000] + [2001] * 4})
    train, _ = temporal_train_test_split(films, test_size=0.2)
    assert train.index.tolist() == [0]


def test_arrays_are_split_alike():
    films = make_films(100).sample(frac=1, random_state=0)
    train, test, _, titles = temporal_train_test_split(
        films, list(films["title"]), test_from=2015
    )
    assert (train["year"].max(), test["year"].min()) == (2014, 2015)
    assert titles == test["title"].tolist()


@pytest.mark.parametrize(
    ("films", "splitter", "message"),
    [
        (
            {"year": [2000, None, None]},
            TemporalSplit(1),
            "2 of 3 films have no year.*dropna",
        ),
        ({"title": ["Up"]}, TemporalSplit(1), "'release_date' or 'year'"),
        ({"year": [2000, 2001]}, TemporalSplit(2), "lower n_splits"),
        (
            {"year": [2000, 2001]},
            TemporalSplit(1, test_years=2),
            "no training or no test",
        ),
    ],
)
def test_bad_input(films, splitter, message):
    with pytest.raises(ValueError, match=message):
        list(splitter.split(pd.DataFrame(films)))
