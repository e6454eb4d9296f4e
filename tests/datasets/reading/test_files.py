"""Formats, archives, several files at once, and the limits."""

import csv
import datetime as dt
import gc
import gzip
import io
import json

import pandas as pd
import pytest

from skfilm.datasets import read_films
from skfilm.datasets._reading import _files
from skfilm.table._cells import MAX_CELL_LENGTH
from tests.datasets.reading.helpers import (
    read_column,
    read_text,
    reported,
    workbook,
    zipped,
)

MOVIES = "id,title,year\n7,Night Ferry,1999\n8,Paper Moons,2004\n"
CREW = [
    {"job": "Director", "department": "Directing", "name": "Director 1"},
    {"job": "Script Supervisor", "department": "Directing", "name": "Crew 1"},
    {"job": "Screenplay", "department": "Writing", "name": "Writer 1"},
]
CREDITS = pd.DataFrame(
    {
        "movie_id": [8, 9],
        "title": ["Paper Moons", "Unlisted"],
        "cast": json.dumps([{"character": "Pilot", "name": "Actor 1"}]),
        "crew": json.dumps(CREW),
    }
).to_csv(index=False)


def test_an_archive_without_its_hidden_files():
    members = {"__MACOSX/._a.csv": b"\0\5", "a/a.csv": MOVIES, "a/poster.jpg": b"x"}
    assert len(read_films(zipped(members))) == 2


@pytest.mark.parametrize(
    "source",
    [
        lambda: [io.StringIO(MOVIES), io.StringIO(CREDITS)],
        lambda: [io.StringIO(CREDITS), io.StringIO(MOVIES)],
        lambda: zipped({"credits.csv": CREDITS, "movies.csv": MOVIES}),
    ],
)
def test_credits_are_joined_by_id(source):
    films, report = reported(read_films, source())
    assert films["title"].tolist() == ["Night Ferry", "Paper Moons"]
    assert films["cast"].tolist() == [[], ["Actor 1"]]
    assert films["directors"].tolist() == [[], ["Director 1"]]
    assert films["writers"].tolist() == [[], ["Writer 1"]]
    assert "unknown or repeated id, left out: 1" in report


def test_credits_need_an_id():
    with pytest.raises(ValueError, match="shares no id column"):
        read_films([io.StringIO("title,year\nA,1999"), io.StringIO(CREDITS)])


def test_a_row_number_is_not_an_id():
    others = io.StringIO(MOVIES.replace("Paper Moons", "Old Pier"))
    with pytest.raises(ValueError, match="aren't the same id"):
        read_films([others, io.StringIO(CREDITS)])


def test_a_table_that_adds_columns_is_joined():
    titles = pd.DataFrame({"tconst": ["tt0000001", "tt0000002"], "title": ["A", "B"]})
    votes = pd.DataFrame({"imdb_id": [2, 1], "numVotes": [20, 10]})
    assert read_films([votes, titles])["votes"].tolist() == [10, 20]


def test_several_files_are_stacked(tmp_path):
    (tmp_path / "a.csv").write_text(MOVIES)
    (tmp_path / "b.json").write_text('[{"Film": "C", "Year": 2010, "Cast": ["Ann"]}]')
    films = read_films([tmp_path / "a.csv", str(tmp_path / "b.json")])
    assert films["year"].tolist() == [1999, 2004, 2010]
    assert films["cast"].tolist() == [[], [], ["Ann"]]


def test_a_folder_reports_what_it_leaves_out(tmp_path):
    (tmp_path / "a.csv").write_text(MOVIES)
    (tmp_path / "b.csv").write_text(MOVIES.replace("Night", "Day"))
    (tmp_path / "years.csv").write_text("year,screens\n1999,5")
    (tmp_path / "README.txt").write_text('Our "books".\nTitle\nOne, two, "three\n')
    films, report = reported(read_films, tmp_path)
    assert films["title"].tolist() == ["Night Ferry", "Paper Moons", "Day Ferry"]
    assert "years.csv has other columns" in report
    assert "b.csv line 3: 'Paper Moons'" in report


@pytest.mark.parametrize(
    "document",
    [
        {"title": "A", "genres": [{"name": "War"}]},
        {"page": 1, "results": [{"title": "A", "genres": "War"}]},
        {"name": "My list", "items": [{"title": "A", "genres": "War"}]},
        {"title": ["A"], "genres": [["War"]]},
        {"tt1": {"title": "A", "genres": "War"}},
    ],
)
def test_shapes_of_json(document):
    films, _ = read_text(json.dumps(document))
    assert films.to_dict("records") == [{"title": "A", "genres": ["War"]}]


def test_typed_cells_of_a_workbook():
    def edit(sheet):
        sheet["D4"].number_format = "[$€-407]#,##0"
        sheet["D3"].number_format = '"$"0.0,,"M"'
        sheet["E3"].number_format = "0%"

    rows = [
        ["Our slate"],
        ["Title", "Release", "Runtime", "Budget", "Rating"],
        [1917, dt.datetime(2031, 1, 2), dt.time(1, 59), 1_500_000, 0.75],
        ["B", None, None, 9000, "=1+1"],
    ]
    films, report = reported(read_films, workbook({"Slate": rows}, edit))
    assert films.iloc[0].tolist() == [
        "1917",
        2031,
        pd.Timestamp(2031, 1, 2),
        15e5,
        119,
        7.5,
    ]
    assert "isn't in US dollars, made missing: 1 (file sheet 'Slate' row 4" in report
    assert "never calculated" in report


def test_sheets():
    sheets = {"Notes": [["hello"]], "A": [["title"], ["x"]], "B": [["title"], ["y"]]}
    films, report = reported(read_films, workbook(sheets))
    assert films["title"].tolist() == ["x", "y"]
    assert "Read together" in report
    assert read_films(workbook(sheets), sheet="B")["title"].tolist() == ["y"]
    with pytest.raises(ValueError, match="no sheet 'C'"):
        read_films(workbook(sheets), sheet="C")


def test_merged_cells_are_reported():
    rows = [["title", "studio"], ["A", "Harbour"], ["B", None]]
    book = workbook({"A": rows}, lambda sheet: sheet.merge_cells("B2:B3"))
    assert "merged over several rows" in reported(read_films, book)[1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(MOVIES.encode())[:-9], "damaged"),
        (zipped({"a.csv": MOVIES}).getvalue()[:-30], "damaged"),
        (zipped({"[Content_Types].xml": "<"}).getvalue(), "damaged"),
        (gzip.compress(MOVIES.encode())[:12] + b"\xff" * 40, "damaged"),
        (b"PAR1 and no more", "damaged"),
        (zipped({"poster.jpg": "x"}).getvalue(), "holds no CSV"),
        (b"\xd0\xcf\x11\xe0", "old or locked Excel"),
        (b'[{"title": "A"},]', "isn't valid JSON.*line 1"),
        (b'[{"title": "A"}, 5]', "Entry 2"),
        (zipped({"a.csv.zip": zipped({"a.csv": MOVIES}).read()}).read(), "Unpack it"),
        ("title\nDéjà Vu\nété".encode()[:-1], "or is cut off"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(12),
)
def test_broken_files(content, message):
    with pytest.raises(ValueError, match=message):
        read_films(io.BytesIO(content))
    assert gc.isenabled()


@pytest.mark.parametrize(
    "pack",
    [
        lambda text: io.BytesIO(gzip.compress(text.encode())),
        lambda text: zipped({"a.csv": text}),
        lambda text: workbook({"A": [[line] for line in text.split()]}),
    ],
)
def test_the_limit_on_unpacked_size(monkeypatch, pack):
    source = pack("title\n" + ("x" * 999 + "\n") * 100)
    assert len(source.getvalue()) < 50_000
    monkeypatch.setattr(_files, "MAX_BYTES", 50_000)
    with pytest.raises(ValueError, match="limit of 50,000 bytes"):
        read_films(source)


@pytest.mark.parametrize(
    "text",
    [
        "title" + "," * 10_000 + "\n" + "x\n" * 10_000,
        json.dumps([{"title": "x", str(key): 1} for key in range(10_000)]),
    ],
    ids=["csv", "json"],
)
def test_a_small_file_of_a_huge_table(text):
    with pytest.raises(ValueError, match="limit of 50,000,000 cells"):
        read_text(text)


@pytest.mark.parametrize("column", ["synopsis", "cast", "other"])
def test_the_limit_on_a_cell(column):
    before = csv.field_size_limit()
    assert len(read_text(f'title,{column}\nA, "{"x" * MAX_CELL_LENGTH}"')[0]) == 1
    too_long = "x" * (MAX_CELL_LENGTH + 1)
    with pytest.raises(ValueError, match="1,000,000"):
        read_text(f"title,{column}\nA,{too_long}")
    with pytest.raises(ValueError, match="1,000,000"):
        read_films(pd.DataFrame({"title": "A", column: [too_long]}))
    assert csv.field_size_limit() == before


def test_the_limit_on_nesting():
    with pytest.raises(ValueError, match=r"'cast', file line 2.*nested"):
        read_column("cast", ["[" * 50 + "'A'" + "]" * 50])
