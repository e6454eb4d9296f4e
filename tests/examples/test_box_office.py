import pandas as pd
import pytest

from skfilm.datasets import make_films
from skfilm.table._schema import LIST_COLUMNS

pytestmark = pytest.mark.slow

SLATE = """Title;Studios;Cast;Budget;Genres
=1+1;studio 1;Actor 3|Actor 9;$40 million;Action
Small;Stuido 2;;;Drama
"""


@pytest.fixture(autouse=True)
def _past_films(tmp_path):
    films = make_films(200)
    films = films.assign(**{name: films[name].str.join("|") for name in LIST_COLUMNS})
    films.rename(columns={"revenue": "Haul"}).to_csv(tmp_path / "past.csv", index=False)


def test_a_small_table_and_a_typed_slate_in_the_output_folder(run_example, tmp_path):
    (tmp_path / "slate.csv").write_text(SLATE)
    arguments = "past.csv --slate slate.csv --out . --column Haul revenue"
    result = run_example("box_office.py", *arguments.split())

    assert "budget alone" in result.stdout
    assert "slate_log_error" in result.stdout
    assert "times their budgets" in result.stdout
    assert "no such column: year, synopsis" in result.stdout
    assert (tmp_path / "slate.csv").read_text() == SLATE
    slate = pd.read_csv(tmp_path / "slate-result.csv")
    assert slate["title"].tolist() == ["'=1+1", "Small"]
    assert slate["chance_of_2.5x"].isna().tolist() == [False, True]
    assert (slate["low"] < slate["high"]).all()
    assert pd.read_csv(tmp_path / "unknown_names.csv")["name"].tolist() == ["Stuido 2"]
    assert len(list(tmp_path.glob("*.png"))) == 5
    assert "<h3>=1+1</h3>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_model_that_saw_no_budgets_gives_no_break_even_chance(run_example, tmp_path):
    arguments = "past.csv --stage development --column Haul revenue --currency EUR"
    result = run_example("box_office.py", *arguments.split())
    assert "saw no budgets" in result.stdout
    assert "times their budgets" not in result.stdout
    out = tmp_path / "box-office-output"
    assert pd.read_csv(out / "slate.csv").filter(regex="chance|profit").empty
    assert "$" not in (out / "report.html").read_text(encoding="utf-8")


def test_a_table_without_revenue_gets_a_short_error(run_example, tmp_path):
    (tmp_path / "past.csv").write_text("title,year\nUp,2009\n")
    result = run_example("box_office.py", "past.csv", check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Past films need a 'revenue' column")
