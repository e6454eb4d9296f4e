import gzip
import io
import itertools
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest

from skfilm import make_recommender
from skfilm.datasets import fetch_imdb_catalogue, fetch_movielens, read_ratings
from skfilm.inspection import recommend

# Invented rows in IMDb's layouts, with a bar for each tab.
IMDB = {
    "title.basics": r"""
tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear|runtimeMinutes|genres
tt0000001|movie|"Night Ferry|Bac de nuit|0|1999|\N|101|Crime,Drama
tt0000002|tvMovie|NA|NA|0|\N|\N|\N|\N
tt0000003|tvSeries|Harbour|Harbour|0|2001|2004|45|Drama
tt0000004|movie|Little Seen|Little Seen|0|2005|\N|90|Drama
tt0000005|movie|Late Show|Late Show|1|2005|\N|90|Adult
tt0000006|movie|Unrated|Unrated|0|2031|\N|\N|Drama
tt10000007|movie|Déjà Lu|Déjà Lu|0|2021|\N|88|Comedy""",
    "title.ratings": """
tconst|averageRating|numVotes
tt0000001|7.5|52000
tt0000002|6.1|1000
tt0000003|8.8|90000
tt0000004|9.6|12
tt0000005|5.0|2000
tt10000007|6.9|3400""",
    "title.principals": r"""
tconst|ordering|nconst|category|job|characters
tt0000001|10|nm01|actor|\N|["Pilot"]
tt0000001|2|nm02|actress|\N|["Mara"]
tt0000001|3|nm02|actress|\N|["Her twin"]
tt0000001|11|nm03|director|\N|\N
tt0000001|12|nm03|writer|screenplay|\N
tt0000001|13|nm01|composer|\N|\N
tt0000003|1|nm01|actor|\N|\N
tt10000007|1|nm99|actor|\N|\N""",
    "name.basics": r"""
nconst|primaryName|birthYear|deathYear|primaryProfession|knownForTitles
nm01|Bo Lund, Jr.|1960|\N|actor|tt0000001
nm02|Zoë Vale|\N|\N|actress|tt0000001,tt0000003
nm03|Cy Roth|\N|\N|director|\N""",
}


def packed(table):
    return gzip.compress((table.lstrip().replace("|", "\t") + "\n").encode())


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def movielens_zip():
    return zipped(
        {
            "ml/ratings.csv": "userId,movieId,rating,timestamp\n"
            "1,1,3.5,964982703\n2,1,5.0,964982931\n",
            "ml/movies.csv": "movieId,title,genres\n1,Night Ferry (1999),Crime|Drama\n",
            "ml/links.csv": "movieId,imdbId,tmdbId\n1,0000001,862\n",
            "ml/tags.csv": "userId,movieId,tag,timestamp\n1,1,boats,964982703\n",
        }
    )


@pytest.fixture
def options(server, tmp_path, waits):
    server.files = {f"{name}.tsv.gz": packed(table) for name, table in IMDB.items()}
    server.files["ml-latest-small.zip"] = movielens_zip()
    return {"base_url": server.url, "data_home": tmp_path, "verbose": False}


@pytest.fixture
def imdb(options):
    return partial(fetch_imdb_catalogue, **options)


@pytest.fixture
def movielens(options):
    return partial(fetch_movielens, **options)


def ranges(server):
    return [request.headers["Range"] for request in server.seen]


def test_imdb_catalogue(imdb, server):
    expected = {
        "imdb_id": ["tt0000001", "tt0000002", "tt10000007"],
        "title": ['"Night Ferry', "NA", "Déjà Lu"],
        "year": [1999, np.nan, 2021],
        "genres": [["Crime", "Drama"], [], ["Comedy"]],
        "runtime": [101, np.nan, 88],
        "rating": [7.5, 6.1, 6.9],
        "votes": [52000.0, 1000, 3400],
    }
    pd.testing.assert_frame_equal(imdb(), pd.DataFrame(expected))
    assert "Little Seen" in set(imdb(min_votes=0)["title"])
    assert len(server.seen) == 2
    assert imdb(min_votes=10**9, credits=True).empty


def test_imdb_credits_reach_a_persons_ratings(imdb):
    catalogue = imdb(credits=True)
    assert catalogue["cast"].tolist() == [["Zoë Vale", "Bo Lund, Jr."], [], []]
    export = "Date,Name,Year,Letterboxd URI,Rating\n2024-03-01,Night Ferry,1999,,3.5"
    film = read_ratings(io.StringIO(export), catalogue).iloc[0]
    assert film["directors"] == film["writers"] == ["Cy Roth"]
    assert film["rating"] == 7.5


def test_a_newer_file_replaces_the_saved_catalogue(imdb, server):
    imdb()
    newer = IMDB["title.ratings"].replace("7.5", "7.7")
    server.files["title.ratings.tsv.gz"] = packed(newer)
    assert imdb()["rating"][0] == 7.5
    assert imdb(max_age_days=0)["rating"][0] == 7.7


def test_another_layout_is_refused(imdb, server):
    server.files["title.ratings.tsv.gz"] = packed("id|score\n1|2")
    with pytest.raises(ValueError, match="not in IMDb's layout"):
        imdb()


def test_movielens(movielens, imdb):
    ratings = movielens("ml-latest-small", catalogue=imdb())
    assert ratings["user"].tolist() == [1, 2]
    assert ratings["user_rating"].tolist() == [7, 10]
    assert ratings["votes"].tolist() == [52000] * 2


@pytest.mark.parametrize(
    ("name", "files"),
    [
        (
            "1M",
            {
                "ml-1m/ratings.dat": "1::1::4::978300760\n",
                "ml-1m/movies.dat": "1::Night Ferry (1999)::Drama\n",
                "ml-1m/users.dat": "1::F::1::10::48067\n",
            },
        ),
        (
            "100k",
            {
                "ml-100k/u.data": "1\t1\t4\t881250949\n",
                "ml-100k/u.item": f"1|Night Ferry (1999)|01-Jan-1999||{'|0' * 19}\n",
                "ml-100k/u1.base": "1\t1\t4\t881250949\n",
            },
        ),
    ],
)
def test_older_movielens_layouts(movielens, server, name, files):
    server.files[f"ml-{name.lower()}.zip"] = zipped(files)
    ratings = movielens(name)[["title", "user_rating"]]
    assert ratings.to_numpy().tolist() == [["Night Ferry", 8]]


def test_the_fetched_tables_train_a_recommender(imdb, movielens, server):
    # Each person likes every other film: the odd or the even, in their own order.
    films, people = range(10, 50), range(30)
    basics = [f"tt00001{n}|movie|Film {n}|Film {n}|0|2001|\\N|90|Drama" for n in films]
    votes = [f"tt00001{n}|{5 + n % 7 / 2}|{1000 + n % 9 * 9000}" for n in films]
    for name, rows in (("title.basics", basics), ("title.ratings", votes)):
        server.files[f"{name}.tsv.gz"] = packed("\n".join([IMDB[name], *rows]))
    tables = {
        "ratings.csv": ["userId,movieId,rating,timestamp"]
        + [
            f"{p},{n},5,{10**9 + (n + 3 * p) % 40}"
            for p in people
            for n in films[p % 2 :: 2]
        ],
        "movies.csv": ["movieId,title,genres"]
        + [f"{n},Film {n} (2001),Drama" for n in films],
        "links.csv": ["movieId,imdbId,tmdbId"] + [f"{n},00001{n},{n}" for n in films],
    }
    server.files["ml-latest-small.zip"] = zipped(
        {name: "\n".join(rows) for name, rows in tables.items()}
    )
    catalogue = imdb(credits=True)
    model = make_recommender().fit(movielens(catalogue=catalogue))
    export = "Name,Year,Letterboxd URI,Rating\nFilm 11,2001,,5\nFilm 13,2001,,4.5"
    seen = read_ratings(io.StringIO(export), catalogue)
    candidates = catalogue[catalogue["title"].str.startswith("Film")]
    titles = recommend(model, candidates, 5, seen=seen)["title"]
    assert set(titles) < {f"Film {n}" for n in range(15, 50, 2)}
    assert len(titles) == 5


@pytest.mark.data
def test_real_movielens(movielens, server, data_dir):
    path = data_dir / "movielens" / "ml-latest-small.zip"
    server.files[path.name] = path.read_bytes()
    server.faults = iter(["dropped"])
    ratings = movielens()
    assert (len(ratings), ratings["user"].nunique()) == (100_836, 610)


def test_an_unknown_set_is_refused(movielens, server):
    with pytest.raises(ValueError, match=r"'\.\./tiny'.*'ml-32m'"):
        movielens("../tiny")
    assert not server.seen


def test_a_missing_file_is_not_asked_for_again(movielens, server):
    with pytest.raises(OSError, match="404"):
        movielens("ml-32m")
    assert len(server.seen) == 1


@pytest.mark.parametrize("fault", ["dropped", "cut short", "web page", 429, 500])
def test_a_spoilt_download_is_never_kept(imdb, movielens, server, fault):
    for fetch, n_rows in ((imdb, 3), (movielens, 2)):
        server.faults = itertools.repeat(fault)
        with pytest.raises(OSError, match="Could not fetch"):
            fetch(n_retries=1)
        with pytest.raises(OSError, match="download_if_missing is False"):
            fetch(download_if_missing=False)
        server.faults = iter([fault])
        assert len(fetch()) == n_rows


def test_a_download_resumes_in_a_later_call(movielens, server):
    server.faults = iter(["dropped"])
    with pytest.raises(OSError, match="go on from here"):
        movielens(n_retries=0)
    assert len(movielens(n_retries=0)) == 2
    half = len(server.files["ml-latest-small.zip"]) // 2
    assert ranges(server) == [None, f"bytes={half}-"]


def test_a_server_that_cannot_resume(movielens, server):
    server.faults, server.resumes = iter(["dropped"]), False
    assert len(movielens(n_retries=1)) == 2


def test_two_versions_of_a_file_are_never_joined(imdb, server):
    server.faults = iter(["dropped"])
    with pytest.raises(OSError, match="Could not fetch"):
        imdb(n_retries=0)
    newer = IMDB["title.ratings"].replace("7.5", "7.7").replace("3400", "3500")
    server.files["title.ratings.tsv.gz"] = packed(newer)
    assert imdb()[["rating", "votes"]].to_numpy()[[0, 2], [0, 1]].tolist() == [
        7.7,
        3500,
    ]


def test_a_download_that_stopped_after_its_last_byte(movielens, server, tmp_path):
    (tmp_path / "movielens").mkdir()
    part = tmp_path / "movielens" / "ml-latest-small.zip.part"
    part.write_bytes(server.files["ml-latest-small.zip"])
    assert len(movielens(n_retries=0)) == 2


def test_retry_after_and_silence(movielens, server, waits):
    server.faults = iter([(429, 30), "silence"])
    assert len(movielens(timeout=1)) == 2
    assert waits[:2] == [30, 2]


def test_a_damaged_file_is_fetched_again(imdb, server, tmp_path):
    whole = imdb()
    saved = tmp_path / "imdb" / "title.basics.tsv.gz"
    saved.write_bytes(saved.read_bytes()[:-9])
    pd.testing.assert_frame_equal(imdb(), whole)
    assert len(server.seen) == 3


def test_a_folder_that_cannot_be_written_does_not_stop_the_work(imdb, tmp_path):
    (tmp_path / "file").touch()
    assert len(imdb(data_home=tmp_path / "file" / "home")) == 3


def test_two_callers_share_one_download(movielens, server):
    with ThreadPoolExecutor(2) as pool:
        calls = [pool.submit(movielens) for _ in range(2)]
    assert [len(call.result()) for call in calls] == [2, 2]
    assert len(server.seen) == 1


def test_terms_are_stated_at_a_download(imdb, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SKFILM_DATA_HOME", str(tmp_path / "mine"))
    imdb(data_home=None, verbose=True)
    assert capsys.readouterr().err.count("personal and non-commercial") == 1
    assert (tmp_path / "mine" / "imdb" / "title.basics.tsv.gz").exists()
    imdb(data_home=None, verbose=True)
    assert not capsys.readouterr().err
