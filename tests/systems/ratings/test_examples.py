"""The examples, on a person's own files."""

import subprocess
import sys

import pandas as pd
import pytest

from skfilm._schema import LIST_COLUMNS

pytestmark = pytest.mark.slow


@pytest.fixture
def run(films, tmp_path, pytestconfig):
    """Return a function that runs a script in a folder with the guide's files."""

    def run(script, *arguments):
        command = [sys.executable, pytestconfig.rootpath / script, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    joined = {column: films[column].str.join("|") for column in LIST_COLUMNS}
    films.assign(**joined)[:200].to_csv(tmp_path / "films.csv", index=False)
    run("tests/docs/setup/ratings.py").check_returncode()
    return run


def test_an_export_ranks_a_watchlist(run, tmp_path):
    result = run("examples/recommend.py", "ratings.csv", "--catalogue", "watchlist.csv")
    assert "on your 30 latest ratings" in result.stdout
    picks = pd.read_csv(tmp_path / "recommend-output" / "recommendations.csv")
    watchlist = pd.read_csv(tmp_path / "watchlist.csv")
    assert picks["imdb_id"].isin(watchlist["Const"]).sum() == 10


def test_a_watchlist_given_as_ratings_gets_a_message(run):
    result = run("examples/recommend.py", "watchlist.csv", "--catalogue", "films.csv")
    assert result.returncode == 1
    assert "watchlist" in result.stderr
    assert "Traceback" not in result.stderr


def test_undated_films_are_split_at_random(run, tmp_path):
    films = pd.read_csv(tmp_path / "films.csv").drop(columns=["year", "release_date"])
    films.to_csv(tmp_path / "undated.csv", index=False)
    assert "a random fifth" in run("examples/ratings.py", "undated.csv").stdout
    assert len(pd.read_csv(tmp_path / "ratings-output" / "predictions.csv")) == 40
