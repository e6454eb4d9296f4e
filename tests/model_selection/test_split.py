import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import cross_val_score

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


YEARS = [2003, 2001, 2002, 2002, 2001, 2003, 2002]
FOLDS = [([1, 4], [2, 3, 6]), ([1, 2, 3, 4, 6], [0, 5])]


@pytest.mark.parametrize(
    ("X", "groups"),
    [
        (["a synopsis"] * 7, YEARS),
        (np.eye(7), [f"{year}-06-01" for year in YEARS]),
        (np.eye(7), pd.to_datetime([f"{year}-06-01" for year in YEARS])),
        (np.eye(7), pl.Series([str(year) for year in YEARS])),
        (pl.DataFrame({"year": YEARS}), None),
        (pd.DataFrame({"year": YEARS}), [0] * 7),
    ],
)
def test_time_comes_from_any_table_or_else_from_groups(X, groups):
    folds = TemporalSplit(2).split(X, groups=groups)
    assert [(train.tolist(), test.tolist()) for train, test in folds] == FOLDS


def test_groups_are_routed():
    with sklearn.config_context(enable_metadata_routing=True):
        scores = cross_val_score(
            DummyRegressor(),
            np.eye(7),
            YEARS,
            cv=TemporalSplit(2),
            params={"groups": YEARS},
            scoring="neg_mean_absolute_error",
        )
    assert scores.tolist() == pytest.approx([-1, -1.4])


def test_a_polars_table_is_split_into_polars_tables():
    train, test = temporal_train_test_split(
        pl.DataFrame({"year": YEARS}), test_from=2003
    )
    assert (train["year"].max(), test["year"].to_list()) == (2002, [2003, 2003])
