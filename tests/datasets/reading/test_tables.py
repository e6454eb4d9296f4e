"""Headers, rows and separators."""

import io

import pandas as pd
import pytest

from skfilm.datasets import ReadWarning, read_films
from skfilm.datasets._reading._header_names import HEADERS
from skfilm.datasets._reading._headers import look_up
from skfilm.table._schema import FILM_COLUMNS
from tests.datasets.reading.helpers import read_column, read_text

HEADER = "title,year,budget\n"
ROWS = 'Night Ferry,1999,25000\n"Moons, Paper",2004,9000\n'
FILMS = {
    "title": ["Night Ferry", "Moons, Paper"],
    "year": [1999, 2004],
    "budget": [25000, 9000],
}


@pytest.mark.parametrize(
    "text",
    [
        (HEADER + ROWS).replace("\n", "\r\n"),
        (HEADER + ROWS).replace("\n", "\r"),
        (HEADER + ROWS).replace("\n", "\n\n  \n,,\n"),
        (HEADER + ROWS).replace("\n", ",\n"),
        HEADER + ROWS.replace("\n", ",\n"),
        "\ufeff TITLE , Release_Year ,Production Budget\n" + ROWS,
        '"Film\ntitle",year,budget\n' + ROWS,
        "Título;Año;Presupuesto\nNight Ferry;1999;25.000\nMoons, Paper;2004;9.000,00",
        "片名\t年份\t预算\nNight Ferry\t1999\t2.5万美元\nMoons, Paper\t2004\t$9000",
        'year, title, budget\n1999, Night Ferry, 25000\n2004, "Moons, Paper", 9000',
    ],
)
def test_layouts_that_lose_nothing(text):
    films, report = read_text(text)
    assert films.to_dict("list") == FILMS
    assert not report


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (
            'Our "slate\nTitle,Spring\n\n' + HEADER + ROWS,
            "above the header, left out: 2",
        ),
        ("Date,Name,Description\n2024,x,y\n" + HEADER + ROWS, "above the header"),
        (HEADER + ROWS + "Total,,34000\nSource: our books,,\n", "notes, left out: 2"),
        (HEADER + ROWS.replace("\n", "\n" + HEADER, 1), "line 3: 'title year budget'"),
        (HEADER + "---,:---:,---\n" + ROWS, "line 2: '--- :---: ---'"),
        (HEADER + ",,$K\n" + ROWS.replace("000", ""), "units"),
        (HEADER + ROWS + ROWS, "repeats of an earlier row, dropped: 2 (file line 4"),
    ],
)
def test_rows_that_are_not_films(text, left_out):
    films, report = read_text(text)
    assert films.to_dict("list") == FILMS
    assert left_out in report


def test_rows_that_only_look_like_others():
    films, report = read_text(
        HEADER + "M,,\nA,1999,\nA,2004,\n,1999,\n,1999,\nTotal,1985,"
    )
    assert len(films) == 6
    assert not report


def test_a_nameless_first_row_is_not_a_second_header():
    assert read_text("title,notes\n,hello\nB,x")[0]["notes"].tolist() == ["hello", "x"]


@pytest.mark.parametrize(
    "text",
    [
        "Title;Studios;Cast;Budget\nA;Studio 1;Actor 3;$40 million\nB;Pier;;",
        "Title;Studios;Cast\nA;Studio;Star\nB;Pier;",
        "Pic;Lead Studio;Lead cast\nA;Studio 1;Actor 3\nB;Pier;",
    ],
)
def test_names_that_could_be_headers(text):
    films, report = read_text(text)
    assert (len(films), films["studios"][1], report) == (2, ["Pier"], "")


def test_line_ends_inside_a_cell():
    films, report = read_text(
        'title,plot,year\nA,one\rtwo,1999\nB,"3\n4",2004\nC,x,y\n'
    )
    assert films["synopsis"].tolist() == ["one two", "3\n4", "x"]
    assert "line 5: 'y'" in report


@pytest.mark.parametrize("last", ["1999", ""])
def test_a_row_with_too_many_fields(last):
    text = f'title;plot;year\nA;"one\ntwo";1998\nB;this; that;{last}\nC;fine;2000\n'
    with pytest.raises(ValueError, match=r"line 4: 'B;this.*4 fields.*on_bad_rows"):
        read_text(text)
    films, report = read_text(text, on_bad_rows="skip")
    assert films["title"].tolist() == ["A", "C"]
    assert "too many fields, skipped: 1 (file line 4" in report


@pytest.mark.parametrize("rows", ['"A,1999\n"B,2004\n', 'A,"19'])
def test_an_open_quote_swallows_no_rows(rows):
    with pytest.raises(ValueError, match=r"line 2 can't be split"):
        read_text("title,year\n" + rows)


def test_imdb_data_sets_have_no_quoting():
    films, report = read_text(
        "tconst\ttitleType\tprimaryTitle\tstartYear\tgenres\n"
        'tt0000001\tmovie\t"Open Quote\t1999\tDrama,War\n'
        "tt0000002\ttvEpisode\tPilot\t\\N\t\\N\n"
    )
    assert films[["title", "genres"]].values.tolist() == [
        ['"Open Quote', ["Drama", "War"]]
    ]
    assert "Series" in report


def test_a_slate_typed_by_hand():
    films, report = read_text(
        "Working Title,Genre,Cast,Release,Budget,Runtime,Sequel\n"
        'Night Ferry,"Drama, Crime",Ann Lee & Bo Chen,18 Dec 2031,$12m,,no\n'
        "Paper Moons,Comedy,TBD,Summer 2032\n"
    )
    assert films["cast"].tolist() == [["Ann Lee", "Bo Chen"], []]
    assert films["year"].tolist() == [2031, 2032]
    assert films["budget"].fillna(0).tolist() == [12e6, 0]
    assert "too few fields" in report


def test_every_name_in_the_table_means_its_own_column():
    assert set(FILM_COLUMNS) <= HEADERS.keys()
    for column, headers in HEADERS.items():
        for header in headers.split(", "):
            assert look_up(header.upper().replace(" ", "_")).column == column


def test_the_usual_name_wins_and_the_other_stays():
    films, _ = read_text("original_title,title,gross,worldwide gross\nA,B,9000,80000")
    assert films.iloc[0].to_dict() == {
        "title": "B",
        "revenue": 80000,
        "original_title": "A",
        "gross": 9000,
    }


@pytest.mark.parametrize("header", ["Budget (EUR)", "Budget €", "budget_adj"])
def test_another_quantity_is_not_a_budget(header):
    films, report = read_column(header, ["9000"])
    assert list(films) == ["title", header]
    assert header in report


def test_a_rating_column_of_certificates():
    films, _ = read_text("name,rating,score\nA,PG-13,7.5\nB,Not Rated,6")
    assert films["certificate"].tolist() == ["PG-13", "Not Rated"]
    assert films["rating"].tolist() == [7.5, 6]


def test_numbered_columns_of_names_are_merged():
    films, _ = read_text("actor_1_name,actor_2_name,Director(s)\nAnn,Bo,Cy")
    assert films.iloc[0].to_dict() == {"directors": ["Cy"], "cast": ["Ann", "Bo"]}


def test_columns_overrides_the_table():
    columns = {"s1": "genres", "S2": "genres", "Cost ($m)": "budget", "date": "logged"}
    text = "s1,s2,Cost ($m),budget,date\nDrama,War,1.5,7,today"
    assert read_text(text, columns=columns)[0].iloc[0].to_dict() == {
        "genres": ["Drama", "War"],
        "budget": 1_500_000,
        "budget (column 4)": 7,
        "logged": "today",
    }


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n1,2", {}, "no header that names a film column"),
        ("A,Movie,1999\nB,Movie,2004", {}, "no header"),
        ("title\nA", {"columns": {"Titel": "title"}}, r"\['Titel'\].*\['title'\]"),
        ("a,b\n1,2", {"columns": {"a": "year", "b": "year"}}, "Choose one"),
        ("title\nA", {"on_bad_rows": "warn"}, "on_bad_rows must be one of"),
    ],
)
def test_errors(text, options, message):
    with pytest.raises(ValueError, match=message):
        read_text(text, **options)


def test_a_header_alone_is_an_empty_table():
    films, _ = read_text(",".join(FILM_COLUMNS) + ",other")
    assert films.shape == (0, len(FILM_COLUMNS) + 1)


def test_the_one_warning_points_at_the_caller():
    with pytest.warns(ReadWarning) as caught:
        read_films(io.StringIO("title,budget,runtime\nA,0,0\nB,0,x"))
    assert [warning.filename for warning in caught] == [__file__]
    assert "'budget' is 0, made missing: 2" in str(caught[0].message)


def test_a_named_index_is_a_column():
    frame = pd.DataFrame(FILMS).set_index("title")
    assert read_films(frame).to_dict("list") == FILMS
