"""Tables exactly as people published them."""

import numpy as np
import pandas as pd
import pytest

from skfilm.datasets import read_films, read_ratings
from tests.datasets.reading.helpers import reported

pytestmark = pytest.mark.data


@pytest.fixture
def raw(data_dir):
    return lambda name, **options: reported(
        read_films, data_dir / "raw" / name, **options
    )


def film(films, title):
    return films[films["title"] == title].sort_values("year").iloc[0]


def n_with_money(films):
    return len(films.dropna(subset=["budget", "revenue"]))


def test_a_clean_table_is_only_split(data_dir):
    films = read_films(data_dir / "films.csv.gz")
    plain = pd.read_csv(data_dir / "films.csv.gz", parse_dates=["release_date"])
    for column in ["imdb_id", "year", "release_date", "budget", "rating", "votes"]:
        pd.testing.assert_series_equal(films[column], plain[column], check_dtype=False)
    assert (
        films["directors"].map("|".join) == plain["directors"].fillna("")
    ).mean() > 0.999


def test_tmdb_movies(raw):
    films, report = raw("tmdb-movies.csv.zip")
    assert (len(films), n_with_money(films)) == (10_865, 3854)
    assert "repeats of an earlier row, dropped: 1 " in report
    assert film(films, "Psycho")["release_date"] == pd.Timestamp(1960, 8, 14)
    assert {"synopsis", "directors", "studios"} <= set(films)


def test_tmdb_5000(raw):
    films, _ = raw("tmdb_5000_movies.csv.zip")
    assert (len(films), n_with_money(films)) == (4803, 3229)
    genres = ["Action", "Adventure", "Fantasy", "Science Fiction"]
    assert film(films, "Avatar")["genres"] == genres


def test_tmdb_2012(raw):
    films, _ = raw("final_tmdb_data_2012.csv.gz")
    assert len(films) == 4505
    assert film(films, "Skyfall")["collection"] == "James Bond Collection"
    assert films[["rating", "runtime"]].min(axis=None) > 0


def test_the_numbers(raw):
    films, _ = raw("tn.movie_budgets.csv.gz")
    avatar = film(films, "Avatar")
    assert (len(films), films["revenue"].isna().sum()) == (5782, 367)
    assert (avatar["budget"], avatar["revenue"]) == (425e6, 2_776_345_279)
    assert avatar["release_date"] == pd.Timestamp(2009, 12, 18)


def test_movie_stats(raw):
    films, _ = raw("movie-stats.csv")
    shining = film(films, "The Shining")
    assert len(films) == 7668
    assert shining["release_date"] == pd.Timestamp(1980, 6, 13)
    assert (shining["certificate"], shining["rating"]) == ("R", 8.4)
    assert ["Jackson/McHenry Company,The"] in films["studios"].tolist()


def test_scraped_imdb(raw):
    films, report = raw(
        "merged_movies_data_2005.csv", columns={"grossWorldWWide": "revenue"}
    )
    assert (len(films), films["budget"].count()) == (600, 291)
    assert "isn't in US dollars, made missing: 48 " in report
    assert ((films["runtime"] == 119) & (films["votes"] == 386_000)).any()
    assert (films["release_date"].isna().sum(), films["year"].count()) == (19, 600)
    assert films["revenue"].max() > 8e8


def test_filmaffinity(raw):
    films, _ = raw("filmaffinity.csv")
    assert len(films) == 1781
    assert 1.5 in set(films["rating"])
    assert (films["genres"][0], films["writers"][1]) == (["Drama", "Comedia"], [])


def test_filmaffinity_with_semicolons(raw):
    films, _ = raw("peliculas_filmaffinity_1980-1989_imdb.csv")
    shining = film(films, "The Shining")
    assert (len(films), shining["runtime"], len(shining["writers"])) == (300, 146, 3)


def test_douban(raw):
    columns = {"Introduction": "synopsis"} | {f"style{n}": "genres" for n in (1, 2, 3)}
    films, _ = raw("douban_movies.csv", columns=columns)
    assert films["genres"][0] == ["剧情", "喜剧", "悬疑"]
    assert len(films["cast"][0]) == 5
    assert "小说家" in films["synopsis"][0]


def test_imdb_exports(data_dir):
    paths = sorted((data_dir / "exports").glob("imdb-*"))
    exports = [reported(read_ratings, path)[0] for path in paths]
    assert [len(ratings) for ratings in exports] == [65, 67, 61]
    assert len({tuple(ratings) for ratings in exports}) == 1
    assert "Jaume Balagueró" in set(exports[1]["directors"].explode())


def test_letterboxd_with_a_catalogue(data_dir):
    export = data_dir / "exports" / "letterboxd-ratings.csv"
    ratings, _ = reported(read_ratings, export, data_dir / "films.csv.gz")
    assert len(ratings) == 62
    assert film(ratings, "Hit & Run")["imdb_id"] == "tt2097307"
    assert film(ratings, "Monsters vs Aliens")["imdb_id"] == "tt0892782"


def test_movielens(data_dir):
    ratings = read_ratings(data_dir / "movielens" / "ml-latest-small.zip")
    assert (len(ratings), ratings["user"].nunique()) == (100_836, 610)
    assert set(ratings["user_rating"]) == set(range(1, 11))
    assert film(ratings, "Toy Story")["imdb_id"] == "tt0114709"


@pytest.mark.parametrize(
    ("name", "column", "values", "note"),
    [
        ("three_decimals.csv", "revenue", [1104.2, 640.31, 712.448], "in millions"),
        ("numbered_actors.csv", "cast", [["Ann Lead", "Bo Second", "Cy Third"]], ""),
        ("stars_are_numbers.csv", "STARS", [4.5, 3, 4], "keeps its own name"),
        ("omdb.json", "writers", [["Ann Lee", "Bo Chen"]], "left out: 1"),
        (
            "type_column.csv",
            "genres",
            [["Dramas", "Thrillers"], ["Comedies"]],
            "out: 1",
        ),
        ("html_entities.csv", "title", ["Salt & Tin", "The Pilot's Daughter"], ""),
        ("chinese_spaces.csv", "cast", [["赵一山", "钱二水", "孙三木"]], ""),
        (
            "quote_starts_cell.csv",
            "cast",
            [["Ann Lee", "Bo Chen"], ["Cy Dunn"]],
            "story",
        ),
        ("near_miss_headers.csv", "studios", [["North Pier"]], ""),
        ("horror_layout.csv", "collection", ["Cellar Door Collection"], ""),
        ("far_future_dates.json", "year", [2045], "Dust Ranch"),
        ("yuan_no_sign.csv", "revenue", [1_246_000_000], "probably not dollars"),
        ("korean_cp949.csv", "title", ["밤의 여객선"], ""),
        ("footnotes.csv", "genres", [["Action thriller"]] * 2, ""),
        ("repeats_behind_index.csv", "index", [1, 2, 3], "tt9900001"),
        ("typed_slate.csv", "budget", [190e6], ""),
    ],
)
def test_small_tables(data_dir, name, column, values, note):
    films, report = reported(read_films, data_dir / "cases" / name)
    assert films[column].tolist()[: len(values)] == values
    assert note in report if note else not report


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("tmdb_ratings.csv", [8, 6]),
        ("movielens_own_export.csv", [9, 4]),
        ("trakt.json", [8, 6]),
        ("trakt_nested.json", [8, 6]),
        ("letterboxd_import.csv", [8, 5]),
        ("ml100k", [8, 4, 10]),
    ],
)
def test_small_exports(data_dir, name, values):
    ratings, _ = reported(read_ratings, data_dir / "cases" / name)
    assert ratings["user_rating"].tolist() == values


def test_italian_genres_are_those_of_the_same_films_in_english(data_dir):
    export = data_dir / "exports" / "imdb-2025-italian.csv"
    own = reported(read_ratings, export)[0].set_index("imdb_id")["genres"]
    listed = read_films(data_dir / "films.csv.gz").set_index("imdb_id")["genres"]
    shared = own.index.intersection(listed.index)
    assert np.mean([set(own[i]) == set(listed[i]) for i in shared]) > 0.8
