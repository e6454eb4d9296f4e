"""The ways of tables that were scraped, or came from a site's API."""

import bz2
import datetime as dt
import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from skfilm.datasets import read_films
from tests.datasets.reading.helpers import (
    read_column,
    read_text,
    reported,
    workbook,
    zipped,
)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        ("512.125|1304.5|40.75", 512.125),
        ("512,125|1304,5", 512.125),
        ("33.125|150.0|200.0", 33.125),
        ("33.125|150|200", 33.125),
        ("512.125|1234567.891", 512.125),
        ("512.125|1.304.500|900", 512_125),
        ("512.125|1304500.0", 512_125),
        ("512,125|1304.5", 512_125),
        ("1,104|58|20", 1104),
    ],
)
def test_three_decimals_are_read_as_their_neighbours_are(cells, first):
    films, report = read_column("WorldGross", cells.split("|"))
    assert films["revenue"][0] == first
    assert ("in millions" in report) == (films["revenue"].max() < 5000)


@pytest.mark.parametrize(
    "headers", ["actor_2_name,actor_1_name,actor_10_name", "Star 2,Lead actor,Star 3"]
)
def test_numbered_columns_are_in_the_order_of_their_numbers(headers):
    assert read_text(f"{headers}\nBo,Ann,Cy")[0]["cast"][0] == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("STARS", ["4.5", "3"]),
        ("Stars", ["★★★", "★½"]),
        ("Director", ["https://example.org/1", "https://example.org/2"]),
        ("Franchise", ["Yes", "No"]),
        ("Collection", ["300 cr", "45 cr"]),
        ("Rated", ["7.5", "6.1"]),
        ("Released", ["Yes", "Soon"]),
        ("Length", ["Long", "Short"]),
    ],
)
def test_cells_overrule_their_header(header, cells):
    films, report = read_column(header, cells)
    assert list(films) == ["title", header]
    assert f"{header!r} holds cells like {cells[0]!r}" in report


def test_a_name_wins_over_a_number():
    films, report = read_text(
        "movie,name,genre_names,collection,collection_name\n"
        '7,Attic,"Horror, War",12,Attic Collection\n8,Wasp,Horror,NA,NA'
    )
    assert films.iloc[0, :3].tolist() == [
        "Attic",
        ["Horror", "War"],
        "Attic Collection",
    ]
    assert not report
    assert read_text("title,franchise\n300,300")[0]["collection"][0] == "300"


@pytest.mark.parametrize(
    ("header", "film", "other"),
    [
        ("type", "Movie", "TV Show"),
        ("Type", "movie", "series"),
        ("media_type", "movie", "tv"),
        ("kind", "TV Movie", "SHOW"),
        ("Category", "Feature film", "Mini-series"),
        ("Title Type", "Video", "Music Video"),
        ("类别", "电影", "电视剧"),
        ("duration", "94 min", "2 Seasons"),
        ("year", "(2012)", "(2012–2015)"),
    ],
)
def test_series_are_left_out(header, film, other):
    films, report = read_column(header, [film, other, film])
    assert films["title"].tolist() == ["Film 0", "Film 2"]
    assert f"left out: 1 (file line 3: {other!r})" in report


@pytest.mark.parametrize("kinds", ["Original|Game adaptation", "Standalone|Series"])
def test_a_type_of_film_is_not_a_series(kinds):
    films, report = read_column("Type", kinds.split("|"))
    assert (len(films), report) == (2, "")


@pytest.mark.parametrize(
    ("column", "cell", "names"),
    [
        (
            "writers",
            "Ann Lee (play), Bo Chen (novel), Ann Lee (story)",
            "Ann Lee|Bo Chen",
        ),
        ("writers", "Ann Lee (story) and Bo Chen (novel)", "Ann Lee|Bo Chen"),
        (
            "writers",
            "Screenplay by Ann Lee|Novel: Bo Chen|1 more credit",
            "Ann Lee|Bo Chen",
        ),
        ("cast", "Ann Lee as Jo, Bo Chen (voice)", "Ann Lee|Bo Chen"),
        ("cast", "Ann Lee[2]<br>Bo O&#39;Neil†", "Ann Lee|Bo O'Neil"),
        ("cast", '["Ann &quot;Jo&quot; Lee", "Bo (II)"]', 'Ann "Jo" Lee|Bo (II)'),
        ("genres", "Action thriller[2][3]", "Action thriller"),
        ("genres", "Action &amp; Adventure, War [a]", "Action & Adventure|War"),
        ("studios", "Pier Films (PF)|Quay (uncredited)", "Pier Films (PF)|Quay"),
        ("languages", "fr", "French"),
        ("languages", "['cn', 'en', 'English']", "Cantonese|English"),
    ],
)
def test_names_lose_their_decoration(column, cell, names):
    films, report = read_column(column, [cell])
    assert (films[column][0], report) == (names.split("|"), "")


def test_titles_lose_their_decoration():
    titles = {
        "Salt &amp; Tin": "Salt & Tin",
        "Salt &amp;amp; Ash": "Salt & Ash",
        "<i>Moth</i>[12] †": "Moth",
        "'+1": "+1",
        **{
            title: title for title in ["[REC]", "'71", "M*A*S*H", "R&B;", "A &notable;"]
        },
    }
    films, _ = read_text("title,year\n" + "".join(f"{t},1999\n" for t in titles))
    assert films["title"].tolist() == list(titles.values())
    assert read_column("poster", ["moth [1].jpg"])[0]["poster"][0] == "moth [1].jpg"


@pytest.mark.parametrize(
    ("header", "cell", "column"),
    [
        ("year_release", "2011", "year"),
        ("Major Genre", "Drama", "genres"),
        ("listed_in", "Drama", "genres"),
        ("Lead Studio", "Pier", "studios"),
        ("Lead cast", "Ann Lee", "cast"),
        ("directorLabel", "Ann Lee", "directors"),
        ("extract", "A pilot hides.", "synopsis"),
        ("Est. Budget ($m)", "5", "budget"),
        ("Film rating", "PG", "certificate"),
    ],
)
def test_a_header_is_known_by_its_main_words(header, cell, column):
    films, report = read_column(header, [cell])
    assert (list(films), report) == (["title", column], "")


@pytest.mark.parametrize(
    ("header", "cell", "column"),
    [
        ("Budjet", "9000", "budget"),
        ("intgross", "9000", "revenue"),
        ("Gross 2019", "9000", "revenue"),
        ("Voice cast", "Ann Lee", "cast"),
        ("Distributor", "Pier", "studios"),
        ("内地票房", "9000", "revenue"),
    ],
)
def test_a_near_miss_is_named(header, cell, column):
    films, report = read_column(header, [cell])
    assert list(films) == ["title", header]
    assert f"No column gave {column!r}. If one of {[header]}" in report


def test_other_columns_draw_no_note():
    _, report = read_text(
        "title,id,screens,keywords,status,cast_likes,tagline\nA,1,2,sea,Out,9,Go"
    )
    assert not report


def test_omdb():
    film = {"Title": "A", "imdbID": "tt0000001", "Type": "movie", "BoxOffice": "$9,000"}
    ratings = {"Ratings": [{"Source": "X", "Value": "7/10"}], "imdbRating": "7.1"}
    films, report = read_text(json.dumps(film | ratings))
    assert (films["rating"][0], "revenue" in films) == (7.1, False)
    assert "BoxOffice" in report


def test_tmdb_with_credits_appended():
    jobs = {"Director": "Ann", "Screenplay": "Bo", "Storyboard": "Cy", "Novel": "Di"}
    film = {
        "title": "A",
        "belongs_to_collection": {"id": 1, "name": "A Collection"},
        "spoken_languages": [{"iso_639_1": "fr", "name": "Français"}],
        "external_ids": {"imdb_id": "tt0000001"},
        "credits": {
            "cast": [{"name": "Ed", "character": "Pilot"}],
            "crew": [
                {"job": job, "department": "Writing", "name": name}
                for job, name in jobs.items()
            ],
        },
    }
    assert read_text(json.dumps(film))[0].iloc[0, :7].to_dict() == {
        "imdb_id": "tt0000001",
        "title": "A",
        "writers": ["Bo", "Di"],
        "collection": "A Collection",
        "languages": ["French"],
        "directors": ["Ann"],
        "cast": ["Ed"],
    }


def test_a_film_with_a_gross_is_not_in_the_future():
    year = dt.date.today().year + 5
    films, report = read_text(
        f"title,released,gross\nA,Dec 20 {year + 20},9000\nB,Dec 20 {year},\n"
        f"C,12/20/{year % 100},9000"
    )
    assert films["year"].tolist() == [year + 20, year, year - 100]
    assert f"years ahead; check the century: 1 (file line 2: 'A {year + 20}" in report


@pytest.mark.parametrize("name", ["imdb_id", "title"])
def test_a_repeat_behind_a_row_number(name):
    films, report = read_text(f"index,{name}\n1,tt0000001\n2,tt0000002\n3,tt0000001")
    assert len(films) == 3
    assert "kept: 1 (file line 4: 'tt0000001')" in report


@pytest.mark.parametrize(
    ("written", "cell"),
    [
        ('"Moons, Paper" follows two.', '"Moons, Paper" follows two.'),
        ('"Two, at sea" ', "Two, at sea"),
        ('"A \\"pilot\\", at sea"', 'A "pilot", at sea'),
    ],
)
def test_stray_quotes_are_text(written, cell):
    films, report = read_text(f'title,plot,year\nA,{written},1999\nB,"x\ny",2004')
    assert (films["synopsis"].tolist(), report) == ([cell, "x\ny"], "")


def test_a_row_with_an_open_quote_can_be_skipped():
    films, report = read_text('title,year\nA,1\n"B,1999\nC,2004', on_bad_rows="skip")
    assert films["title"].tolist() == ["A", "C"]
    assert "open quote, skipped: 1 (file line 3" in report


def test_ordinary_files_in_a_folder(tmp_path):
    (tmp_path / "LICENSE.txt").write_text("Title\nAll rights reserved")
    (tmp_path / "licensed_films.csv").write_text("title\nA")
    (tmp_path / "more.csv.bz2").write_bytes(bz2.compress(b"title\nB", 5))
    (tmp_path / "new.csv.zst").write_bytes(pa.compress(b"title\nC", "zstd", True))
    (tmp_path / "old.csv.zip").write_bytes(zipped({"old.csv": "title\nD"}).getvalue())
    assert reported(read_films, tmp_path)[0]["title"].tolist() == list("ABCD")


def test_a_polars_frame():
    assert read_films(pl.DataFrame({"Genre": [["A"]]}))["genres"][0] == ["A"]


def test_a_formatted_cell_far_to_the_right():
    def edit(sheet):
        sheet["XFD4000"].number_format = "0.0"

    # At its full width, this sheet would be past the limit on cells.
    rows = [["title"], *([f"Film {number}"] for number in range(3500))]
    assert read_films(workbook({"A": rows}, edit)).shape == (3500, 1)


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_small_parquet_file_of_a_huge_table(tmp_path, is_nested):
    texts = pa.DictionaryArray.from_arrays(np.zeros(12_000, "int32"), ["x" * 100_000])
    cells = pa.ListArray.from_arrays(range(12_001), texts) if is_nested else texts
    path = tmp_path / "films.parquet"
    pq.write_table(pa.table({"cast": cells}), path, store_schema=False)
    assert path.stat().st_size < 136_000
    pool = pa.default_memory_pool()
    before = pool.total_bytes_allocated()
    with pytest.raises(ValueError, match="over the limit"):
        read_films(path)
    assert pool.total_bytes_allocated() - before < 20e6


def test_parquet_in_each_encoding_of_text():
    films = pd.DataFrame({"title": ["Ab", "Ac", "B"], "cast": [["X"], [], ["X", "Y"]]})
    for encoding in ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"]:
        content = films.to_parquet(
            use_dictionary=False, column_encoding={"title": encoding}, row_group_size=2
        )
        pd.testing.assert_frame_equal(read_films(io.BytesIO(content)), films)
