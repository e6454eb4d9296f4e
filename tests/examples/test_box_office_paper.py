import pandas as pd
import pytest

from skfilm.datasets import make_films

pytestmark = pytest.mark.slow


def test_with_no_arguments_the_networks_beat_guessing(run_example, tmp_path):
    run_example("box_office_paper.py", "--stage", "preproduction", "--out", "table.csv")
    table = pd.read_csv(tmp_path / "table.csv", index_col="model").filter(
        like="base:", axis="index"
    )
    assert (table["2 classes"] > 65).all()
    assert (table["9 classes"] > 18).all()
    assert table["ROC AUC"].nunique() == 2


def test_a_table_with_no_synopsis_or_budget_gets_the_rows_that_it_can(
    run_example, tmp_path
):
    films = make_films(200)[["year", "studios", "revenue"]]
    films.assign(studios=films["studios"].str.join("|")).to_csv(
        tmp_path / "films.csv", index=False
    )
    options = ["--stage", "preproduction", "--periods", 1, "--out", "table.csv"]
    result = run_example("box_office_paper.py", "films.csv", *options)
    assert pd.read_csv(tmp_path / "table.csv")["model"].tolist() == [
        "base: usual variables",
        "base: with graph",
        "default recipe",
        "published, on other films",
    ]
    assert "with graph, 9 classes" in result.stdout
