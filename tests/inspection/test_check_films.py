import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skfilm.datasets import load_films, make_films
from skfilm.inspection import check_films

TODAY = "2030-06-01"


@pytest.fixture(scope="module")
def clean():
    films = make_films(200, random_state=0)
    return films.set_axis([f"film {number}" for number in range(len(films))])


def with_cells(films, row, **cells):
    films = films.copy()
    for column, value in cells.items():
        if isinstance(value, str) and column in ("budget", "release_date"):
            films[column] = films[column].astype(object)
        films.at[row, column] = value
    return films


def flagged(films):
    found = check_films(films, today=TODAY)
    return list(zip(found["row"], found["column"], found["check"], strict=True))


def test_a_clean_table_gives_an_empty_frame(clean):
    found = check_films(clean)
    assert found.empty
    assert list(found)[:4] == ["row", "column", "value", "reason"]
    assert check_films(clean[:0]).empty


@pytest.mark.parametrize(
    ("cells", "column", "check"),
    [
        ({"release_date": "2060-08-14"}, "release_date", "future gross"),
        ({"release_date": None, "year": 2031}, "year", "future gross"),
        ({"release_date": "2030-05-20", "year": 2030}, "revenue", "unfinished run"),
        (
            {"release_date": "2028-01-05", "year": 1990},
            "release_date",
            "dates disagree",
        ),
        ({"release_date": None, "year": 98}, "year", "impossible"),
        ({"release_date": None, "year": 20150, "revenue": None}, "year", "impossible"),
        ({"release_date": "next May"}, "release_date", "unreadable"),
        ({"budget": "$12M"}, "budget", "unreadable"),
        ({"budget": -1}, "budget", "impossible"),
        ({"revenue": np.inf}, "revenue", "impossible"),
        ({"budget": 12.5}, "budget", "units"),
        ({"budget": 40_000, "revenue": 90e6}, "budget", "units"),
        ({"revenue": 712}, "revenue", "units"),
        ({"revenue": 712_448e6}, "revenue", "units"),
        ({"budget": 159e6, "revenue": 969_000}, "revenue", "token gross"),
        ({"rating": 75}, "rating", "impossible"),
        ({"runtime": 2}, "runtime", "units"),
        ({"runtime": 7200}, "runtime", "units"),
    ],
)
def test_a_planted_fault_is_the_only_doubt(clean, cells, column, check):
    films = with_cells(clean, "film 50", **cells)
    before = films.copy()
    assert flagged(films) == [("film 50", column, check)]
    assert check_films(films, today=TODAY)["value"][0] == films[column]["film 50"]
    pd.testing.assert_frame_equal(films, before)


def test_a_slate_may_lie_in_the_future_and_zero_is_unknown():
    slate = pd.DataFrame(
        {"release_date": ["2033-05-01", "", None, None], "budget": [2e8, 3e6, 0, 3e7]}
    )
    assert flagged(slate.assign(revenue=0)) == []


def test_a_famous_film_with_a_token_gross_needs_no_budget():
    films = pd.DataFrame({"votes": np.arange(100) * 1e4, "revenue": 2e8})
    films.loc[::3, "revenue"] = 4e5
    assert flagged(films) == [(row, "revenue", "token gross") for row in (96, 99)]


def test_a_column_in_millions_is_reported_once_and_its_strays_too(clean):
    films = with_cells(clean.assign(budget=clean["budget"] / 1e6), "film 9", budget=3e7)
    assert flagged(films) == [(row, "budget", "units") for row in ("film 0", "film 9")]


def test_a_table_in_won_is_not_doubted(clean):
    in_won = clean.assign(
        budget=clean["budget"] * 1300, revenue=clean["revenue"] * 1300
    )
    assert flagged(in_won) == []


def test_repeats_are_told_from_remakes_and_namesakes():
    rows = [
        ("tt01", "Night Ferry", 1999, "Ann Vale", 4_100_200),
        ("tt01", "Le Bac de nuit", 1999, "Ann Vale", 4_100_200),  # The same id.
        (None, "night ferry!", 2000, "Ann Vale", 4_200_000),  # Released a year later.
        ("tt02", "Night Ferry", 1999, "Bo Lund", 9_000_000),
        (None, "Night Ferry", 2020, "Cy Roth", 4_100_200),  # The original's gross.
        (None, "Paper Moons", 2005, "Ann Vale", 1_000_000),
        (None, "Paper Moons", 2005, "Bo Lund", 2_000_000),
        (None, "Paper Moons", 2015, None, 3_000_000),
        (None, "Paper Moons", 2015, None, None),
    ]
    films = pd.DataFrame(
        rows, columns=["imdb_id", "title", "year", "directors", "revenue"]
    )
    assert flagged(films) == [
        (1, "imdb_id", "repeated film"),
        (2, "title", "repeated film"),
        (8, "title", "repeated film"),
        (4, "revenue", "copied gross"),
    ]


@pytest.mark.parametrize(
    ("column", "usual", "odd", "is_doubted"),
    [
        ("directors", "Steven Spielberg", "Steven Speilberg", True),
        ("cast", "Penélope Cruz", "Penelope Cruz", True),
        ("studios", "Warner Bros.", "Warner Bros", True),
        ("studios", "Universal Pictures", "Universal", True),
        ("genres", "Horror", "Horor", True),
        ("directors", "Michael Mann", "Michael Munn", False),
        ("directors", "Gary Goldman", "Gary Oldman", False),
        ("cast", "Vineeth", "Vineeta", False),
        ("cast", "राम", "रोमी", False),
        ("countries", "Ireland", "Iceland", False),
    ],
)
def test_spellings(column, usual, odd, is_doubted):
    found = check_films(pd.DataFrame({column: [[usual]] * 20 + [f"Other|{odd}"]}))
    assert found["value"].tolist() == [odd] * is_doubted
    assert all(usual in reason for reason in found["reason"])


def test_a_like_name_from_another_era_is_another_person():
    films = pd.DataFrame({"cast": ["Michèle Morgan"] * 3 + ["Michele Morgan"]})
    assert flagged(films.assign(year=[1938, 1946, 1955, 1995])) == []
    assert flagged(films.assign(year=[1938, 1946, 1955, 1950])) != []


def test_polars_and_repeated_labels():
    budgets = {"budget": [30e6, 12.5, 8e6, 55e6]}
    assert flagged(pl.DataFrame(budgets)) == [(1, "budget", "units")]
    assert flagged(pd.DataFrame(budgets, index=[7] * 4)) == [(7, "budget", "units")]


def test_a_table_with_no_film_column_is_refused():
    with pytest.raises(ValueError, match=r"Takings.*read_films"):
        check_films(pd.DataFrame({"Takings": [1]}))


@given(
    st.lists(
        st.dictionaries(
            st.sampled_from(["title", "year", "release_date", "budget", "revenue"]),
            st.none() | st.floats() | st.text(max_size=5) | st.dates().map(str),
            min_size=1,
        ),
        min_size=1,
        max_size=6,
    )
)
def test_no_cell_stops_the_check(rows):
    films = pd.DataFrame(rows)
    found = check_films(films)
    assert found["row"].isin(films.index).all()
    assert found["column"].isin(films.columns).all()


def test_few_bundled_films_are_doubted():
    films = load_films().dropna(subset="revenue")
    assert 0 < check_films(films)["row"].nunique() < 0.01 * len(films)


@pytest.mark.data
def test_few_real_films_are_doubted(data_dir):
    films = pd.read_csv(data_dir / "films.csv.gz")
    assert 0 < check_films(films)["row"].nunique() < 0.02 * len(films)
