"""What the text in a cell means."""

import datetime as dt

import pandas as pd
import pytest

from skfilm.datasets import read_films
from tests.datasets.reading.helpers import read_column, read_text, reported


@pytest.mark.parametrize(
    ("header", "column", "value", "spellings"),
    [
        (
            "budget",
            "budget",
            1_500_000,
            "$1.5 million|1.500.000 $|1,500,000|1500000.0|1.5e6|1,5E+06|US$1.5M"
            "|1 500 000|1'500'000|USD 1,500,000.00|1,5 millones de dólares"
            "|150万美元|$1,500K|~$1.5m|1500000,000|1,500,000.000"
            "|$1,500,000 (estimated)|$1.5 million[3]|15,00,000|１５０００００",
        ),
        ("Gross", "revenue", 2_798_000_000, "$2.798 billion|2,798 mil millones"),
        ("Budget ($m)", "budget", 1_500_000, "1.5|$1.5M|1500K"),
        ("Revenue (Millions)", "revenue", 333_130_000, "333.13"),
        ("budget_usd", "budget", 25_000, "25.000|25,000|25000.0"),
        ("Votes", "votes", 386_000, "386K|386,000|386.000|0.386M|(386K)|386000人评价"),
        (
            "Duration",
            "runtime",
            119,
            "119|119.0|1h 59m|119 min.|1:59|01:59:00|119:00|PT1H59M|1 hr 59 mins|1h59"
            "|119分钟|1 hora y 59 minutos|119'|119 min (director's cut)",
        ),
        ("Runtime (hours)", "runtime", 90, "1.5|1,5|90 min"),
        ("nota", "rating", 7.5, "7.5|7,5|7.50|7.5/10|75%|3.75/5|7,500"),
        ("Rating (out of 100)", "rating", 7.5, "75"),
        ("Year", "year", 1994, "1994|1994.0|(I) (1994)|1994年|1,994|1994-05-01"),
        ("imdbId", "imdb_id", "tt0000123", "tt0000123|0000123|123|123.0|TT0000123"),
        ("Sequel?", "sequel", True, "TRUE|yes|1|Sí|是"),
        (
            "Release Date",
            "release_date",
            pd.Timestamp("2009-12-18"),
            "2009-12-18|2009/12/18|Dec 18, 2009|18 December 2009|18-Dec-09|18.12.2009"
            "|December 18th, 2009 (United States)|18 de diciembre de 2009"
            "|40165|20091218|2009-12-18T23:30:00-08:00|Fri Dec 18 00:00:00 2009"
            "|2009年12月18日|2009-12-18(中国大陆)|Fri 18/12/2009|1261094400",
        ),
    ],
)
def test_spellings_of_one_value(header, column, value, spellings):
    cells = spellings.split("|")
    films, report = read_column(header, cells)
    assert dict(zip(cells, films[column], strict=True)) == dict.fromkeys(cells, value)
    assert not report or column == "imdb_id"  # Whose repeats are reported.


@pytest.mark.parametrize(
    ("column", "cell", "why"),
    [
        *[
            ("budget", c, "US dollars")
            for c in ["CA$5,000", "€5M", "5000 DKK", "9万元"]
        ],
        *[
            ("budget", c, "a number")
            for c in ["10-15M", "1,2,3", "inf", "#REF!", "lots"]
        ],
        ("budget", "$0", "is 0"),
        ("budget", "1,234,56", "a number"),
        ("votes", "7.5", "a whole number"),
        ("budget", "-5000", "negative"),
        ("budget", "1e999", "a number"),
        ("runtime", "90-100 min", "a duration"),
        ("runtime", "0", "is 0"),
        ("rating", "about 7", "a number"),
        ("rating", "-1", "between 0 and 10"),
        ("release_date", "2015-02-30", "a date"),
        ("release_date", "June 5", "a date"),
        ("release_date", "on 01 02 2024", "a date"),
        ("year", "12345", "a year"),
        ("imdb_id", "nm0000123", "an IMDb id"),
        ("sequel", "perhaps", "true or false"),
        ("synopsis", "#NAME?", "error"),
    ],
)
def test_a_cell_made_missing_is_reported_with_its_line(column, cell, why):
    films, report = read_column(column, ["", cell])
    assert films[column].isna().all()
    assert f"{why}, made missing: 1 (file line 3: {cell!r})" in report


@pytest.mark.parametrize("column", ["budget", "release_date", "synopsis", "rating"])
def test_spellings_of_missing_need_no_report(column):
    films, report = read_column(column, ["", "N/A", "null", "-", "TBD", "\\N", "?"])
    assert films[column].isna().all()
    assert not report


def test_a_column_settles_its_decimal_mark():
    assert read_column("budget ($m)", ["1.234", "33.125"])[0]["budget"][0] == 1_234_000
    assert read_column("budget ($m)", ["1.234", "2.5"])[0]["budget"][0] == 1_234_000
    assert read_column("budget ($m)", ["1.234", "2,5"])[0]["budget"][0] == 1_234e6
    with pytest.raises(
        ValueError, match=r"'budget \(\$m\)'.* line 2: '1.234'.*decimal="
    ):
        read_column("budget ($m)", ["1.234"])
    assert read_column("budget ($m)", ["1.234"], decimal=".")[0]["budget"][0] == 1_234e3


def test_a_typed_number_is_never_regrouped():
    films = read_films(pd.DataFrame({"Budget (millions)": [1.234]}))
    assert films["budget"].tolist() == [1_234_000]


def test_votes_that_lost_their_thousands_point():
    films, report = read_column("votaciones", ["57.0", "3.135", "1.23"])
    assert films["votes"].tolist() == [57, 3135, 1230]
    assert "read as thousands: 2" in report


def test_a_doubtful_scale_is_reported():
    assert "(millions)" in read_column("budget", ["25", "1.5"])[1]
    assert "out of 5" in read_column("rating", ["3.5"] * 20)[1]
    films, report = read_column("score", ["85", "61", "9"])
    assert films["rating"].isna().all()
    assert "isn't out of 10" in report


def test_a_column_of_currencies():
    films, report = read_text("title,budget,currency\nA,9000,USD\nB,8000,EUR\nC,7000,")
    assert films["budget"].fillna(0).tolist() == [9000, 0, 7000]
    assert "8000 EUR" in report


@pytest.mark.parametrize(
    ("header", "cells", "options", "first"),
    [
        ("released", ["01/02/2024", "13/02/2024"], {}, "2024-02-01"),
        ("released", ["01/02/2024", "02/13/2024"], {}, "2024-01-02"),
        ("released", ["01/02/2024"], {"dayfirst": True}, "2024-02-01"),
        ("released", ["02/02/2024"], {}, "2024-02-02"),
        ("Released (dd/mm/yyyy)", ["01/02/2024"], {}, "2024-02-01"),
        ("Released (month/day/year)", ["01/02/2024"], {}, "2024-01-02"),
    ],
)
def test_a_column_has_one_order_of_day_and_month(header, cells, options, first):
    films, _ = read_column(header, cells, **options)
    assert films["release_date"][0] == pd.Timestamp(first)


@pytest.mark.parametrize("cells", [["01/02/2024"], ["13/02/2024", "02/13/2024"]])
def test_an_unsettled_order_is_an_error(cells):
    with pytest.raises(ValueError, match=r"'released', file line 2.*dayfirst="):
        read_column("released", cells)


def test_two_digit_years():
    films, _ = read_text("released,year\n8/14/60,1960\n8/14/15,1915\n8/14/15,")
    assert films["release_date"].dt.year.tolist() == [1960, 1915, 2015]
    soon, far = dt.date.today().year + 3, dt.date.today().year + 20
    films, _ = read_column(
        "released", [f"8/14/{year % 100:02}" for year in (soon, far)]
    )
    assert films["year"].tolist() == [soon, far - 100]


def test_a_partial_date_gives_only_a_year():
    cells = ["June 2005", "2005-06", "06/2005", "2005", "Q3 2005", "Summer 2005"]
    films, report = read_column("release_date", cells)
    assert films["year"].tolist() == [2005] * 6
    assert films["release_date"].isna().all()
    assert "only a year: 6" in report


@pytest.mark.parametrize(
    ("column", "cell", "names"),
    [
        ("cast", "Ann Lee| Bo Chen ||Ann Lee", ["Ann Lee", "Bo Chen"]),
        ("cast", "Ann Lee, Jr., Bo Chen", ["Ann Lee, Jr.", "Bo Chen"]),
        ("cast", "Ann Lee,Bo Chen; Cy Dee", ["Ann Lee", "Bo Chen", "Cy Dee"]),
        ("cast", "Ann Lee, Bo Chen and Cy Dee", ["Ann Lee", "Bo Chen", "Cy Dee"]),
        ("cast", "甲·乙  丙丁  Ann Lee", ["甲·乙", "丙丁", "Ann Lee"]),
        ("cast", "甲乙 / 丙丁、戊己", ["甲乙", "丙丁", "戊己"]),
        ("cast", "Na|TBD", ["Na"]),
        ("directors", "Ann and Bo Lee", ["Ann and Bo Lee"]),
        ("writers", "Ann Lee (Novel: Bo, Cy), Di", ["Ann Lee", "Di"]),
        ("writers", "['NA']", []),
        ("studios", "North/South Company,The", ["North/South Company,The"]),
        ("studios", "Harbour, Inc., Pier / Quay", ["Harbour, Inc.", "Pier / Quay"]),
        ("studios", "[REC] Films", ["[REC] Films"]),
        ("countries", "Korea, South, Japan", ["Korea, South", "Japan"]),
        ("genres", "[['Drama'], ['Comedia']]", ["Drama", "Comedia"]),
        ("genres", '[{"id": 1, "name": "Drama"}]', ["Drama"]),
        ("genres", "[Drama, War]", ["Drama", "War"]),
        ("genres", "Drama/War", ["Drama", "War"]),
    ],
)
def test_lists(column, cell, names):
    films, report = read_column(column, [cell, ""])
    assert films[column].tolist() == [names, []]
    assert not report


def test_commas_join_names_only_where_nothing_else_does():
    films, _ = read_column("cast", ["Lee, Ann", "Bo|Cy"])
    assert films["cast"][0] == ["Lee, Ann"]


def test_a_cut_off_list_is_reported():
    films, report = read_column("cast", ["['Ann', 'B"])
    assert films["cast"][0] == []
    assert "whole list, made missing: 1 (file line 2" in report


def test_rows_share_no_list():
    for cell in ("A|B", "['A', 'B']"):
        first, second = read_column("cast", [cell, cell])[0]["cast"]
        assert first is not second


def test_titles_are_text():
    titles = ["1917", "NA", "None", "007", "=1+1", "-", "10. Floor"]
    assert read_text("title\n" + "\n".join(titles))[0]["title"].tolist() == titles
    typed = pd.DataFrame({"title": [1917, 300.0, "Cafe\u0301\xa0Noir "]})
    assert read_films(typed)["title"].tolist() == ["1917", "300", "Café Noir"]


def test_ranks_and_years_leave_a_title():
    films, _ = read_text("title\n1. Night Ferry (1999)\n2. Paper Moons (2004)")
    assert films.to_dict("list") == {
        "title": ["Night Ferry", "Paper Moons"],
        "year": [1999, 2004],
    }


def test_other_columns_keep_their_names_and_zeros():
    text = "title,Code,Screens,Link\nA,007,12,https://www.imdb.com/title/tt0000123/?x=1"
    film = read_text(text)[0].iloc[0]
    assert (film["Code"], film["Screens"], film["imdb_id"]) == ("007", 12, "tt0000123")
    assert "Link" in film


def test_a_collection_record():
    films, _ = read_column("belongs_to_collection", ["{'id': 1, 'name': 'A|B'}", "A|B"])
    assert films["collection"].tolist() == ["A|B", "A|B"]


def test_a_frame_is_not_changed():
    frame = pd.DataFrame({"Genre": [["A", "N/A"], "B|C"], "Budget": [0, 9000]}, [5, 5])
    before = repr(frame)
    films, _ = reported(read_films, frame)
    assert films["genres"].tolist() == [["A"], ["B", "C"]]
    assert repr(frame) == before


def test_a_frames_lists_are_tidied_like_text():
    cells = [["Ann (voice)", " Bo", "Bo", "N/A"], ["Jose\u0301"], [], ["Cy"]]
    for last, names in [(["Di"], ["Di"]), (["Di", None, 7], ["Di", "7"])]:
        films = read_films(
            pd.DataFrame({"title": list("ABCDE"), "cast": [*cells, last]})
        )
        assert films["cast"].tolist() == [["Ann", "Bo"], ["José"], [], ["Cy"], names]
        assert films["cast"][3] is not cells[3]
