import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline

from skfilm import FilmColumns, NameWarning
from skfilm.inspection import unknown_names
from skfilm.table._cells import parse_list
from skfilm.table._names import name_key, read_credits

STUDIOS = {
    "Universal Pictures": 60,
    "Universal": 2,
    "Universal Southwest Cinema": 5,
    "Walt Disney Pictures": 20,
    "Walt Disney Animation Studios": 6,
    "Pixar Animation Studios": 2,
    "Warner Bros. Pictures": 30,
    "Warner Bros. Animation": 3,
    "Lions Gate Films": 8,
    "Metro-Goldwyn-Mayer (MGM)": 9,
    "Twentieth Century Fox": 20,
    "Sony Pictures Classics": 8,
    "Sony Wonder": 6,
    "Apex Media": 1,
    "Gori USA, Inc.": 1,
}
TABLE = pd.DataFrame({"studios": np.repeat([*STUDIOS], [*STUDIOS.values()])})
TABLE["cast"] = "Tom Hanks|Meg Ryan"
TABLE["collection"] = np.resize(
    ["Deadpool Collection", "The Fast and the Furious Collection", "Wicked City Saga"],
    len(TABLE),
)
SLATE = {"studios": "Sony Wonder", "cast": "Meg Ryan", "collection": None}


def read(gate=None, **cells):
    gate = gate or FilmColumns()
    return gate.fit(TABLE).transform(pd.DataFrame([SLATE | cells])).iloc[0]


@pytest.mark.parametrize(
    "names", [["राम", "रीमा", "रोमी"], ["バク", "ハク", "パク"], ["กัน", "กิน"]]
)
def test_marks_that_make_another_letter_keep_names_apart(names):
    assert len(set(map(name_key, names))) == len(names)


@pytest.mark.parametrize(
    "spellings", [["Pénélope", "PENELOPE"], ["Фёдор", "федор"], ["バク", "ﾊﾞｸ"]]
)
def test_optional_marks_and_widths_do_not(spellings):
    assert len(set(map(name_key, spellings))) == 1


names = st.sampled_from(["A", " A", "B", "", "Ç"])
cells = st.one_of(st.none(), st.lists(names | st.none()), st.lists(names).map("|".join))


@given(st.lists(cells))
def test_credits_hold_what_each_cell_does(column):
    assert read_credits(column).lists() == [parse_list(cell) for cell in column]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Pixar", "Pixar Animation Studios"),
        ("disney", "Walt Disney Pictures"),
        ("Warner Bros", "Warner Bros. Pictures"),
        ("Warner Brothers", "Warner Bros. Pictures"),
        ("Lionsgate", "Lions Gate Films"),
        ("MGM", "Metro-Goldwyn-Mayer (MGM)"),
        ("20th Century Fox", "Twentieth Century Fox"),
        ("Universal", "Universal Pictures"),
        ("Universal Studios", "Universal Pictures"),
    ],
)
def test_a_studio_as_people_say_it_is_the_tables(typed, name):
    with pytest.warns(NameWarning, match=f"Read {typed!r} as"):
        assert read(studios=typed)["studios"] == [name]


@pytest.mark.parametrize(
    "typed", ["Sony", "Apex Films", "Pictures", "Neon", "Film Lions Gate"]
)
def test_a_doubtful_studio_is_listed_and_not_guessed(typed):
    with pytest.warns(NameWarning, match=f"so new: {typed!r}"):
        assert read(studios=typed)["studios"] == [typed]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Deadpool", "Deadpool Collection"),
        ("Fast & Furious", "The Fast and the Furious Collection"),
        ("Wicked", "Wicked"),
    ],
)
def test_a_collection_needs_all_its_words(typed, name):
    assert read(collection=typed)["collection"] == name


def test_one_warning_lists_guesses_and_unknown_leads_and_no_person_is_guessed():
    with pytest.warns(NameWarning) as caught:
        film = read(studios="Pixar, Disney", cast="Hanks|Nobody", collection="Deadpool")
    assert film["studios"] == ["Pixar Animation Studios", "Walt Disney Pictures"]
    assert film["cast"] == ["Hanks", "Nobody"]
    (message,) = (str(warning.message) for warning in caught)
    assert all(f"'{name}'" in message for name in ("Pixar", "Deadpool", "Hanks"))
    assert "Nobody" not in message


def test_known_names_and_a_released_films_newcomers_draw_no_warning():
    with warnings.catch_warnings(action="error"):
        FilmColumns().fit_transform(TABLE)
        FilmColumns().fit(TABLE).transform(TABLE.assign(revenue=1e6))
        assert read(studios="gori usa, inc")["studios"] == ["Gori USA, Inc."]
        assert read(cast="Newcomer", revenue=1e6)["cast"] == ["Newcomer"]


def test_aliases_override_guesses():
    aliases = {
        "disney": "Walt Disney Animation Studios",
        "Pixar": "Pixar",
        "Tom": "tom hanks",
    }
    film = read(FilmColumns(aliases=aliases), studios="Disney, Pixar", cast="Tom")
    assert film["studios"] == ["Walt Disney Animation Studios", "Pixar"]
    assert film["cast"] == ["Tom Hanks"]


@pytest.mark.parametrize("comma", [", ", ",", "; "])
def test_a_table_joined_by_commas_reads_like_one_joined_by_bars(comma):
    bars = pd.DataFrame({"cast": ["Al Downey, Jr.|Bo Li", "Bo Li|Cy Wu", "Di Ng"]})
    commas = bars.apply(lambda cells: cells.str.replace("|", comma))
    expected = FilmColumns().fit_transform(bars)
    pd.testing.assert_frame_equal(FilmColumns().fit_transform(commas), expected)
    pd.testing.assert_frame_equal(FilmColumns().fit(bars).transform(commas), expected)


def test_include_takes_one_name_and_refuses_a_misspelt_one():
    films = TABLE.assign(screens=100)
    assert "screens" in FilmColumns(include="screens").fit_transform(films)
    with pytest.raises(ValueError, match=r"'screns'.*Did you mean 'screens'"):
        FilmColumns(include="screns").fit(films)


def test_unknown_names_suggests_spellings_for_a_users_own_pipeline():
    model = make_pipeline(FilmColumns()).fit(TABLE)
    slate = pd.DataFrame(
        {"studios": ["Pixar|Sony|Twenteth"], "cast": "Ryan Meg|Tom Hank"}
    )
    found = unknown_names(model, slate, k=1).set_index("name")["nearest"].str[0]
    assert found.to_dict() == {
        "Sony": "Sony Pictures Classics",
        "Twenteth": "Twentieth Century Fox",
        "Ryan Meg": "Meg Ryan",
        "Tom Hank": "Tom Hanks",
    }
