import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from skfilm import (
    RevenueDiscretizer,
    make_box_office_classifier,
    make_box_office_regressor,
)
from skfilm.datasets import make_films
from skfilm.metrics import log_error
from skfilm.model_selection import TemporalSplit, as_slate, backtest

QUICK = {"model__learner__n_estimators": 40}


@pytest.fixture(scope="module")
def films():
    return make_films(300).sample(frac=1, random_state=0)


@pytest.fixture(scope="module")
def result(films):
    models = {
        "regressor": make_box_office_regressor().set_params(**QUICK),
        "classifier": make_box_office_classifier().set_params(**QUICK),
    }
    cv = TemporalSplit(2, test_years=5)
    return backtest(models, films, cv=cv, n_classes=4, amount=2 * films["budget"])


def test_scores_by_model_and_period(result):
    models = ["regressor", "classifier", "budget alone", "recent median"]
    periods = ["2010-2014", "2015-2019", "all"]
    assert result.scores.index.tolist() == [(m, p) for m in models for p in periods]
    rows = result.predictions.query("model == 'regressor'")
    pooled = result.scores.xs("all", level="period")
    assert pooled["log_error"]["regressor"] == log_error(
        rows["actual"], rows["forecast"]
    )
    assert pooled["coverage"].notna().tolist() == [True, False, False, False]


def test_predictions_and_edges_come_from_earlier_films(films, result):
    earlier, later = films.query("year < 2010"), films.query("2010 <= year < 2015")
    model = (
        make_box_office_regressor().set_params(**QUICK).fit(earlier, earlier["revenue"])
    )
    rows = result.predictions.query("model == 'regressor' and period == '2010-2014'")
    assert rows.index.equals(later.index)
    np.testing.assert_allclose(rows["forecast"], model.predict(later))
    classes = RevenueDiscretizer(4).fit(earlier["revenue"])
    np.testing.assert_array_equal(
        rows["actual_class"], classes.transform(later["revenue"])
    )
    assert ((rows["chance"] > 0.5) == (rows["forecast"] > 2 * later["budget"])).all()


def test_any_model_is_kept_from_the_results(films):
    numbers = make_column_transformer(
        ("passthrough", make_column_selector(dtype_include="number"))
    )
    scores = backtest([make_pipeline(numbers, LinearRegression())], films).scores
    assert scores.loc[("model 1", "all"), "log_error"] > 0.5


def test_parallel_run_without_budgets(films):
    serial, parallel = (
        backtest({}, films.drop(columns="budget"), n_jobs=n) for n in (1, 2)
    )
    assert serial.scores.equals(parallel.scores)
    assert set(serial.predictions["model"]) == {"recent median"}


def test_slate_figures_are_those_of_slate_rows(films, result):
    earlier, later = films.query("year < 2010"), films.query("2010 <= year < 2015")
    model = make_box_office_regressor().set_params(**QUICK)
    forecasts = model.fit(earlier, earlier["revenue"]).predict(as_slate(later))
    error = result.scores.loc[("regressor", "2010-2014"), "slate_log_error"]
    assert error == pytest.approx(log_error(later["revenue"], forecasts))
    assert result.scores["slate_log_error"].notna().all()


def test_a_model_that_refuses_blanks_has_no_slate_figure(films):
    runtimes = make_column_transformer(("passthrough", ["runtime"]))
    scores = backtest(make_pipeline(runtimes, LinearRegression()), films).scores
    assert scores.loc["model", "log_error"].notna().all()
    assert scores.loc["model", "slate_log_error"].isna().all()


def test_periods_inside_one_year_stay_distinct(films):
    dates = pd.date_range("2020-01-01", periods=len(films))
    scores = backtest({}, films.assign(year=2020, release_date=dates)).scores
    assert scores.loc["recent median", "n_films"].to_dict() == {
        "2020-03-16 to 2020-05-29": 75,
        "2020-05-30 to 2020-08-12": 75,
        "2020-08-13 to 2020-10-26": 75,
        "all": 225,
    }


def test_as_slate_keeps_each_cells_form():
    films = pd.DataFrame(
        {
            "cast": ["Al Ba|Cy Do|Ed Fo", "Al Ba, Cy Do, Gus Ho", None],
            "studios": [["A24", "Neon"], [], ["Neon"]],
            "certificate": "R",
            "revenue": 1e6,
        },
        index=[7, 7, 2],
    )
    slate = as_slate(films)
    assert slate["cast"].fillna("").tolist() == ["Al Ba|Cy Do", "Al Ba|Cy Do", ""]
    assert slate["studios"].tolist() == [["A24"], [], ["Neon"]]
    assert slate["certificate"].isna().all()
    assert slate["revenue"].equals(films["revenue"])
    assert films["certificate"].notna().all()
