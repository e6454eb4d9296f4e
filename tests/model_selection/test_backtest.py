import numpy as np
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
from skfilm.model_selection import TemporalSplit, backtest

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
