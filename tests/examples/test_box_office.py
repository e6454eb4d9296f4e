import pandas as pd
import pytest

from skfilm.datasets import make_films
from skfilm.table._schema import LIST_COLUMNS

SLATE = """Title;Studios;Cast;Budget;Genres
=1+1;studio 1;Actor 3|Actor 9;$40 million;Action
Small;Stuido 2;;;Drama
"""


@pytest.mark.slow
def test_a_small_table_and_a_typed_slate(run_example, tmp_path):
    films = make_films(200)
    films = films.assign(**{name: films[name].str.join("|") for name in LIST_COLUMNS})
    films.rename(columns={"revenue": "Haul"}).to_csv(tmp_path / "past.csv", index=False)
    (tmp_path / "slate.csv").write_text(SLATE)

    result = run_example(
        "box_office.py",
        "past.csv",
        "--slate",
        "slate.csv",
        "--out",
        "out",
        "--column",
        "Haul",
        "revenue",
    )

    assert "budget alone" in result.stdout
    assert "for each $1 of budget" in result.stdout
    assert "no such column: year, synopsis" in result.stdout
    slate = pd.read_csv(tmp_path / "out" / "slate.csv")
    assert slate["title"].tolist() == ["'=1+1", "Small"]
    assert slate["chance_of_2.5x"].isna().tolist() == [False, True]
    assert (slate["low"] < slate["high"]).all()
    assert pd.read_csv(tmp_path / "out" / "unknown_names.csv")["name"].tolist() == [
        "Stuido 2"
    ]
    assert len(list((tmp_path / "out").glob("*.png"))) == 4


@pytest.mark.slow
def test_a_table_without_revenue_gets_a_short_error(run_example, tmp_path):
    (tmp_path / "past.csv").write_text("title,year\nUp,2009\n")
    result = run_example("box_office.py", "past.csv", check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Past films need a 'revenue' column")
