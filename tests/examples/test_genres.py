import re

import pandas as pd
import pytest

from skfilm.datasets import make_films
from tests.text.tiny_model import write_tiny_model

pytestmark = pytest.mark.slow


@pytest.fixture
def run(run_example, tmp_path):
    def run(films, *options):
        films.to_csv(tmp_path / "films.csv", index=False)
        return run_example("genres.py", "films.csv", *options, check=False)

    return run


def test_writes_only_the_missing_genres(run, tmp_path):
    films = make_films(200)[["title", "synopsis", "genres"]]
    films["genres"] = films["genres"].str.join("|")
    films.loc[200] = ["=1+1", "A ghost, a demon and a haunted cabin", None]
    assert "micro F1" in run(films).stdout
    written = pd.read_csv(tmp_path / "genres-output" / "predicted_genres.csv")
    assert written[["title", "genres"]].to_numpy().tolist() == [["'=1+1", "Horror"]]


def test_a_file_without_genres_is_tagged_untrained(run, tmp_path):
    model = write_tiny_model(tmp_path / "model")
    run(make_films(30)[["title", "synopsis"]], "--model", model)
    written = pd.read_csv(tmp_path / "genres-output" / "predicted_genres.csv")
    assert written["genres"].notna().sum() == 30


def test_one_synopsis(run_example, tmp_path):
    model = write_tiny_model(tmp_path / "model")
    labels = ["--labels", "Drama", "Comedy", "Horror"]
    result = run_example("genres.py", "--synopsis", "a spy", "--model", model, *labels)
    assert re.match(r"  a spy: (Drama|Comedy|Horror) \d+%", result.stdout)


def test_a_file_with_nothing_to_go_by_gets_a_plain_error(run):
    result = run(make_films(30)[["title", "year"]])
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Give a 'synopsis' column")
