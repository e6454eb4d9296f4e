import datetime

import numpy as np
import pandas as pd
import pytest

from skfilm import FilmColumns
from skfilm.datasets import make_films
from skfilm.table._schema import RESULT_COLUMNS


def clean(stage="preproduction", **columns):
    return FilmColumns(stage).fit_transform(pd.DataFrame(columns))


def test_each_stage_keeps_only_what_is_known():
    films = make_films(20).assign(popularity=1.0)
    early = set(FilmColumns("development").fit_transform(films))
    late = set(FilmColumns().fit_transform(films))
    assert late - early == {
        "release_date",
        "budget",
        "directors",
        "cast",
        "runtime",
        "certificate",
    }
    assert late.isdisjoint([*RESULT_COLUMNS, "popularity"])


def test_include_and_exclude():
    films = make_films(20).assign(screens=3)
    kept = FilmColumns(include=["screens", "rating"], exclude=["genres"]).fit_transform(
        films
    )
    assert {"screens", "rating"} <= set(kept)
    assert "genres" not in kept


def test_names_match_whatever_their_case_accents_or_punctuation():
    past = pd.DataFrame(
        {"studios": ["Warner Bros.|Pathé", "Warner Bros.", "warner bros"]}
    )
    slate = pd.DataFrame({"studios": ["WARNER BROS|pathe|New Co|Warner Bros."]})
    assert FilmColumns().fit(past).transform(slate)["studios"][0] == [
        "Warner Bros.",
        "Pathé",
        "New Co",
    ]


def test_a_comma_does_not_split_a_name():
    assert clean(cast=["Robert Downey, Jr."])["cast"][0] == ["Robert Downey, Jr."]


def test_development_takes_only_the_year_of_a_date():
    assert clean("development", release_date=["2001-05-04"]).to_dict("list") == {
        "year": [2001]
    }


@pytest.mark.parametrize(
    "date",
    [
        "2001-05-04",
        "2001-05-04T23:30:00+02:00",
        datetime.date(2001, 5, 4),
        pd.Timestamp("2001-05-04 23:30", tz="America/New_York"),
    ],
)
def test_typed_and_iso_dates(date):
    dates = clean(release_date=[date, None])["release_date"]
    assert dates[0] == pd.Timestamp("2001-05-04")
    assert pd.isna(dates[1])


def test_zero_and_blank_amounts_are_missing():
    np.testing.assert_array_equal(
        clean(budget=["5e6", 0, " ", None])["budget"], [5e6, *[np.nan] * 3]
    )


def test_only_later_films_of_a_collection_are_sequels():
    films = {"year": [2003, 2000, 2000, 2001], "collection": ["X", "x", "X", None]}
    assert clean(**films)["sequel"].tolist() == [True, False, False, False]
    stated = clean(**films, sequel=["no", None, True, "Yes"])
    assert stated["sequel"].tolist() == [False, False, True, True]


def test_a_slate_film_is_a_sequel_only_of_training_films():
    gate = FilmColumns().fit(pd.DataFrame({"year": [2000], "collection": ["X"]}))
    slate = pd.DataFrame({"year": [None, 2005, 2007], "collection": ["X", "Y", "Y"]})
    assert gate.transform(slate)["sequel"].tolist() == [True, False, False]


def test_absent_columns_are_blank_with_one_warning():
    films = make_films(20)
    gate = FilmColumns().fit(films)
    with pytest.warns(UserWarning, match="'cast', 'runtime'") as caught:
        lacking = gate.transform(films.drop(columns=["cast", "runtime", "title"]))
    assert len(caught) == 1
    blank = gate.transform(films.assign(cast=None, runtime=None, title=None))
    pd.testing.assert_frame_equal(lacking, blank)


def test_a_sequence_is_taken_as_synopses():
    assert FilmColumns().fit_transform(["A heist.", None])["synopsis"].tolist() == [
        "A heist.",
        "",
    ]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"budget": ["$1.5 million"]}, "'budget' holds '\\$1.5 million'.*read_films"),
        (
            {"release_date": ["04/05/2001"]},
            "'release_date' holds '04/05/2001'.*read_films",
        ),
        ({"release_date": ["2001"]}, "read_films"),
        ({"budget": [-5]}, "'budget' holds -5"),
        ({"runtime": [np.inf]}, "infinity"),
        ({"sequel": ["perhaps"]}, "true or false"),
        (
            {"title": ["Up"], "Gross": [1], "cast": [None]},
            "no usable column.*synopsis, genres",
        ),
        ({"cast": []}, "no films"),
    ],
)
def test_bad_input(columns, message):
    with pytest.raises(ValueError, match=message):
        clean(**columns)


def test_a_matrix_is_an_error():
    with pytest.raises(ValueError, match="Expected a pandas DataFrame"):
        FilmColumns().fit(np.ones((5, 3)))


def test_one_row_as_a_series_is_an_error():
    films = make_films(5)
    with pytest.raises(ValueError, match=r"iloc\[\[row\]\]"):
        FilmColumns().fit(films).transform(films.iloc[0])
