"""Any table, in any form, reads back equal; any text gives a value or our own error."""

import bz2
import datetime as dt
import gzip
import io
import json
import lzma

import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from skfilm.datasets import read_films, read_ratings
from skfilm.table._schema import FILM_COLUMNS, LIST_COLUMNS
from tests.datasets.reading.helpers import read_column, reported, zipped

# Shrinking a failure takes minutes, and these examples are small already.
quick = settings(max_examples=12, phases=[Phase.generate])

words = st.text("abéñ夜航'\",;\t\n$=#", max_size=8).map(lambda text: f"W{text}z")
films_with = st.fixed_dictionaries(
    {
        "imdb_id": st.integers(1, 10**8 - 1).map("tt{:07}".format),
        "title": words | st.sampled_from(["1917", "NA", "None", "1.50", "007"]),
        "year": st.integers(1890, 2100),
        "synopsis": st.none() | words,
        "sequel": st.none() | st.booleans(),
        "release_date": st.none() | st.dates(dt.date(1910, 1, 1), dt.date(2100, 1, 1)),
        "budget": st.none() | st.integers(5000, 10**10),
        "cast": st.lists(words, max_size=3, unique=True),
        "runtime": st.none() | st.integers(1, 900),
        "rating": st.none() | st.integers(1, 10_000).map(lambda n: n / 1000),
    }
)
TYPES = {"synopsis": "str", "sequel": "boolean", "release_date": "datetime64[us]"}
TYPES |= dict.fromkeys(["budget", "runtime", "rating"], float)
tables = st.lists(
    films_with, min_size=1, max_size=4, unique_by=lambda film: film["imdb_id"]
).map(lambda films: pd.DataFrame(films).filter(FILM_COLUMNS).astype(TYPES))


def as_csv(films, join=json.dumps, **options):
    return films.assign(cast=films["cast"].map(join)).to_csv(index=False, **options)


def as_bytes(write):
    content = io.BytesIO()
    write(content)
    return io.BytesIO(content.getvalue())


def as_json(orient, **options):
    return lambda films: io.StringIO(films.to_json(orient=orient, **options))


# With a byte-order mark, as no encoding can be told from a few letters of nonsense.
def compressed(compress):
    return lambda films: io.BytesIO(compress(as_csv(films).encode("utf-8-sig")))


WRITERS = {
    "frame": lambda films: films,
    "bars": lambda films: io.StringIO(
        as_csv(films, lambda names: "|".join(names) + "|")
    ),
    "literals": lambda films: io.StringIO(as_csv(films, repr, sep="|")),
    "tabs": lambda films: io.StringIO(as_csv(films, sep="\t", lineterminator="\r\n")),
    "european": lambda films: io.StringIO(
        as_csv(films, sep=";", decimal=",", date_format="%d %b %Y")
    ),
    "gzip": compressed(gzip.compress),
    "bz2": compressed(bz2.compress),
    "xz": compressed(lzma.compress),
    "zip": lambda films: zipped({"films.csv": as_csv(films).encode("utf-8-sig")}),
    "xlsx": lambda films: as_bytes(lambda file: films.to_excel(file, index=False)),
    "parquet": lambda films: as_bytes(films.to_parquet),
    "json lines": as_json("records", lines=True, date_format="iso"),
    "json columns": as_json("columns", date_format="iso"),
    "json index": as_json("index", date_format="iso"),
    "json split": as_json("split", date_format="iso"),
}


@pytest.mark.parametrize("form", WRITERS)
@quick
@given(films=tables)
def test_a_table_reads_back_equal(form, films):
    pd.testing.assert_frame_equal(read_films(WRITERS[form](films)), films)


def test_dates_in_milliseconds():
    films = read_films(io.StringIO('{"released": [1261094400000, 0, -86400000]}'))
    assert films["year"].tolist() == [2009, 1970, 1969]


PIECES = (
    "0 1 13 2009 000 . , - / : ( ) [ ] { } ' \" | $ € % e m h million May tt ½ ١ \\"
)
cell_texts = st.text() | st.lists(st.sampled_from([*PIECES.split(), " "])).map("".join)


@pytest.mark.parametrize(
    "column", [*sorted({*FILM_COLUMNS} - {*LIST_COLUMNS}), "cast", "crew"]
)
@quick
@given(cells=st.lists(cell_texts, min_size=5, max_size=20))
def test_any_text_gives_a_value_or_our_error(column, cells):
    try:
        films, _ = read_column(column, cells)
    except ValueError as error:
        assert str(error).startswith(f"In column {column!r}")
    else:
        assert len(films) == len(cells)


@quick
@given(rows=st.lists(st.lists(cell_texts, max_size=4).map(",".join), max_size=4))
def test_any_rows_give_ratings_or_our_error(rows):
    export = io.StringIO("\n".join(["title,user_rating,rated_on", *rows]))
    try:
        ratings, _ = reported(read_ratings, export)
    except ValueError as error:
        assert "file" in str(error)
    else:
        assert ratings["user_rating"].between(0, 10).all()
