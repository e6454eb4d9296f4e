import numpy as np
import pytest
from sklearn.model_selection import cross_validate

from skfilm import RevenueDiscretizer, make_box_office_regressor
from skfilm.datasets import make_films
from skfilm.metrics import (
    log_error,
    log_error_scorer,
    make_class_scorer,
    one_away_accuracy,
    picked_return,
)
from skfilm.model_selection import TemporalSplit


def test_scorers_use_each_folds_training_revenue():
    films = make_films(200)
    # Later films earn more, so edges from the test films would be different.
    y = films["revenue"] * 1.3 ** (films["year"] - 1995)
    scoring = {"error": log_error_scorer, "near": make_class_scorer(9, within=1)}
    model = make_box_office_regressor().set_params(model__learner__n_estimators=20)
    run = cross_validate(
        model,
        films,
        y,
        cv=TemporalSplit(1),
        scoring=scoring,
        return_estimator=True,
        return_indices=True,
    )
    train, test = run["indices"]["train"][0], run["indices"]["test"][0]
    forecast = run["estimator"][0].predict(films.iloc[test])
    classes = RevenueDiscretizer(9).fit(y[train])
    assert run["test_error"][0] == -log_error(y[test], forecast)
    assert run["test_near"][0] == one_away_accuracy(
        classes.transform(y[test]), classes.transform(forecast)
    )


def test_one_away_takes_unsigned_classes_and_weights():
    assert (
        one_away_accuracy(np.uint8([0, 0]), np.uint8([1, 2]), sample_weight=[3, 1])
        == 0.75
    )


def test_picked_return_passes_over_films_without_a_budget():
    revenue, chance, budget = [900, 40, 10], [0.9, 0.8, 0.1], [np.nan, 10, 10]
    assert picked_return(revenue, chance, budget=budget, share=0.5) == 4
    assert picked_return(revenue, chance, budget=budget, share=1) == 2.5


def test_log_error_refuses_zero():
    with pytest.raises(ValueError, match="zero for 1"):
        log_error([0, 1], [1, 1])
