import runpy

import pandas as pd
import pytest

from skfilm.datasets import make_films
from skfilm.table._schema import LIST_COLUMNS

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _guide_files(tmp_path, pytestconfig, monkeypatch):
    films = make_films(200)
    monkeypatch.chdir(tmp_path)
    joined = {column: films[column].str.join("|") for column in LIST_COLUMNS}
    films.assign(**joined).to_csv("films.csv", index=False)
    runpy.run_path(pytestconfig.rootpath / "tests" / "docs" / "setup" / "ratings.py")
    runpy.run_path(
        pytestconfig.rootpath / "tests" / "docs" / "setup" / "recommending.py"
    )


def test_an_export_ranks_a_watchlist(run_example, tmp_path):
    result = run_example("recommend.py", "ratings.csv", "--catalogue", "watchlist.csv")
    assert "on your 30 latest ratings" in result.stdout
    picks = pd.read_csv(tmp_path / "recommend-output" / "recommendations.csv")
    watchlist = pd.read_csv(tmp_path / "watchlist.csv")
    assert picks["imdb_id"].isin(watchlist["Const"]).sum() == 10


def test_imdbs_watchlist_needs_no_catalogue(run_example, tmp_path):
    run_example("recommend.py", "ratings.csv", "--watchlist", "watchlist.csv")
    picks = pd.read_csv(tmp_path / "recommend-output" / "recommendations.csv")
    assert picks["chance_of_8_or_more"].between(0, 1).sum() == 10


@pytest.mark.parametrize("crowd", [[], ["--crowd", "ml-latest-small"]])
def test_letterboxds_download_ranks_its_watchlist(run_example, tmp_path, crowd):
    files = [
        "letterboxd.zip",
        "--catalogue",
        "films.csv",
        "--watchlist",
        "letterboxd.zip",
    ]
    run_example("recommend.py", *files, *crowd, "--genres", "horror", "drama")
    picks = pd.read_csv(tmp_path / "recommend-output" / "recommendations.csv")
    watchlist = pd.read_csv(tmp_path / "watchlist.csv").set_index("Title")
    assert watchlist["Genres"][picks["title"]].str.contains("Horror|Drama").sum() == 10
    unmatched = pd.read_csv(tmp_path / "recommend-output" / "unmatched.csv")
    assert unmatched["title"].str.contains("Home Video").tolist() == [True]


def test_a_crowd_is_its_own_catalogue(run_example):
    result = run_example("recommend.py", "letterboxd.zip", "--crowd", "ml-latest-small")
    assert "You went on to watch" in result.stdout
    assert "1 of your titles" in result.stdout


def test_a_watchlist_given_as_ratings_gets_a_message(run_example):
    result = run_example(
        "recommend.py", "watchlist.csv", "--catalogue", "films.csv", check=False
    )
    assert result.returncode == 1
    assert "watchlist" in result.stderr
    assert "Traceback" not in result.stderr


def test_undated_films_are_split_at_random(run_example, tmp_path):
    films = pd.read_csv(tmp_path / "films.csv").drop(columns=["year", "release_date"])
    films.to_csv(tmp_path / "undated.csv", index=False)
    assert "a random fifth" in run_example("ratings.py", "undated.csv").stdout
    assert len(pd.read_csv(tmp_path / "ratings-output" / "predictions.csv")) == 40
