import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from skfilm import NameWarning, make_box_office_regressor
from skfilm.datasets import make_films
from skfilm.inspection import what_if

FILMS = make_films(200)
PAST, FILM = FILMS[:199], FILMS[199:].assign(budget=1e7).drop(columns="revenue")


@pytest.fixture(scope="module")
def model():
    return make_box_office_regressor().fit(PAST, PAST["revenue"])


def test_each_alternative_is_the_forecast_of_the_changed_film(model):
    changes = {
        "cast": ["Actor 1|Actor 2", ["Actor 3"], None],
        "directors": "Director 2",
        "budget": np.array([1.01e7, 6e7, 2e6]),
    }
    table = what_if(model, FILM, changes)
    assert table["column"].tolist() == ["cast"] * 3 + ["directors"] + ["budget"] * 3
    changed = pd.concat(FILM.assign(**{c: [v]}) for c, v in table.iloc[:, :2].values)
    expected = model.predict(changed, quantiles=[0.1, 0.5, 0.9])
    np.testing.assert_allclose(table[["low", "forecast", "high"]], expected, rtol=1e-4)
    np.testing.assert_allclose(
        table["ratio"], expected[:, 1] / model.predict(FILM), 1e-4
    )
    assert table["verdict"].tolist()[-3:] == [
        "too small to trust",
        "associated with more",
        "associated with less",
    ]


@pytest.mark.parametrize("date", ["2019-06-07", pd.Timestamp("2019-06-07")])
def test_the_date_and_the_year_move_together(model, date):
    film = FILM.assign(release_date=date, year=2019)
    table = what_if(model, film, {"release_date": ["2008-06-06"], "year": [2008]})
    moved = model.predict(film.assign(release_date="2008-06-06", year=2008))
    np.testing.assert_allclose(table["forecast"], moved[0], rtol=1e-4)


def test_a_change_of_people_must_be_larger_to_be_trusted():
    def gross(films):
        return 1e6 * 1.3 ** films[["cast", "genres"]].eq("new").sum(axis=1).to_frame()

    films = pd.DataFrame({"cast": ["old", "new"], "genres": ["old", "new"]})
    model = make_pipeline(FunctionTransformer(gross), LinearRegression())
    model.fit(films, gross(films))
    table = what_if(model, films[:1], {"cast": "new", "genres": "new"})
    np.testing.assert_allclose(table["ratio"], 1.3)
    assert table["verdict"].tolist() == ["too small to trust", "associated with more"]


def test_a_film_may_be_a_series_a_dict_or_polars(model):
    expected = what_if(model, FILM, {"runtime": [90]})
    for film in (FILM.iloc[0], FILM.iloc[0].to_dict(), pl.from_pandas(FILM)):
        pd.testing.assert_frame_equal(what_if(model, film, {"runtime": [90]}), expected)


def test_a_misspelt_star_is_named(model):
    film = FILM.drop(columns=["rating", "votes"])
    with pytest.warns(NameWarning, match="Actro 1"):
        what_if(model, film, {"cast": ["Actro 1"]})


def test_a_pipeline_of_ones_own_has_no_range():
    select = make_column_transformer(("passthrough", ["budget"]))
    model = make_pipeline(select, LinearRegression()).fit(PAST, 3 * PAST["budget"])
    row = what_if(model, FILM, {"budget": [2e7]}).iloc[0]
    assert row["ratio"] == pytest.approx(2)
    assert np.isnan(row["low"])


@pytest.mark.parametrize(
    ("film", "changes", "message"),
    [
        (FILM, {"director": ["A"]}, "'director'.*Did you mean 'directors'"),
        (FILM, {"votes": [1]}, "'votes', which the model doesn't read"),
        (FILM, {"budget": []}, "no alternative for 'budget'"),
        (FILM, {"budget": ["lots"]}, "'budget' holds 'lots'"),
        (FILM, {"release_date": ["soon"]}, "'release_date' holds 'soon'"),
        (FILM, {"budget": [2e7, 12.5]}, "'budget' of 12.5, far outside"),
        (FILM, {}, "must map a column"),
        (PAST, {"budget": [1e7]}, "one film, but got 199"),
    ],
)
def test_bad_input_is_named(model, film, changes, message):
    with pytest.raises(ValueError, match=message):
        what_if(model, film, changes)
