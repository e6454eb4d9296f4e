"""Units, weights, learners, splitters and columns of one's own."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, TargetEncoder

from skfilm import (
    make_box_office_classifier,
    make_box_office_regressor,
    make_rating_regressor,
)
from skfilm.datasets import load_us_prices, make_films
from skfilm.metrics import log_error, make_class_scorer
from skfilm.model_selection import TemporalSplit, as_slate, backtest

pytestmark = pytest.mark.xdist_group("box office options")

FILMS = make_films(260)
PAST, LATER = FILMS[:160], FILMS[160:]
ROWS = pd.concat([LATER, as_slate(LATER), as_slate(LATER).assign(budget=np.nan)])
SYSTEMS = [
    (make_box_office_regressor, PAST["revenue"]),
    (make_box_office_classifier, PAST["revenue"] > 2e7),
    (make_rating_regressor, PAST["rating"]),
]
for_each_system = pytest.mark.parametrize(
    ("make", "y"), SYSTEMS, ids=["revenue", "class", "rating"]
)


def quick(make=make_box_office_regressor, **options):
    return make(**options).set_params(model__learner__n_estimators=20)


def output(model, films=ROWS):
    return getattr(model, "predict_proba", model.predict)(films)


@pytest.fixture(scope="module")
def model():
    return quick().fit(PAST, PAST["revenue"])


def test_forecasts_scale_with_the_unit(model):
    def in_millions(films):
        return films.assign(budget=films["budget"] / 1e6)

    scaled = quick().fit(in_millions(PAST), PAST["revenue"] / 1e6)
    np.testing.assert_allclose(
        scaled.predict(in_millions(ROWS), quantiles=[0.1, 0.5]) * 1e6,
        model.predict(ROWS, quantiles=[0.1, 0.5]),
        rtol=1e-3,
    )


def test_a_flat_target_stays_flat():
    flat = quick().fit(PAST, np.full(len(PAST), 1e6))
    np.testing.assert_allclose(flat.predict(ROWS, quantiles=[0.1, 0.9]), 1e6, rtol=1e-4)


def test_forecasts_are_at_each_years_prices():
    prices = load_us_prices()
    priced = quick(prices=prices).fit(PAST, 1e4 * prices[PAST["year"]])
    expected = 1e4 * prices[LATER["year"]]
    np.testing.assert_allclose(priced.predict(LATER), expected, rtol=1e-4)
    assert priced["model"].films_["budget"].sort_index().equals(PAST["budget"])


@pytest.mark.parametrize("prices", [[1, 2], {2000: 0}, {"a": 1}, {}])
def test_bad_prices(prices):
    with pytest.raises(ValueError, match="from years to positive price levels"):
        quick(prices=prices).fit(PAST, PAST["revenue"])


@for_each_system
def test_a_film_of_no_weight_is_as_if_absent(make, y):
    weights = np.arange(len(PAST)) % 4
    kept = weights > 0
    past, rows = (films.drop(columns="collection") for films in (PAST, ROWS))
    without = quick(make).fit(past[kept], y[kept], model__sample_weight=weights[kept])
    with sklearn.config_context(enable_metadata_routing=True):
        routed = quick(make).fit(past, y, sample_weight=weights)
    np.testing.assert_allclose(output(routed, rows), output(without, rows))


def test_a_pipeline_as_the_learner_gets_the_weights():
    def forecasts(learner):
        model = make_box_office_regressor().set_params(model__learner=learner)
        return model.fit(PAST, PAST["revenue"]).predict(ROWS)

    np.testing.assert_allclose(
        forecasts(make_pipeline(FunctionTransformer(), Ridge(50))), forecasts(Ridge(50))
    )
    with pytest.raises(TypeError, match="half_life=None"):
        forecasts(make_pipeline(StandardScaler(), KNeighborsRegressor()))


@for_each_system
def test_one_margin_covers_every_step(make, y):
    margins = make(margin_days=365).get_params().items()
    assert {days for name, days in margins if name.endswith("margin_days")} == {365}


@pytest.mark.parametrize("how", ["include", "append"])
def test_a_column_of_ones_own_is_used_and_may_be_undecided(model, how):
    films = FILMS.assign(screens=np.log(FILMS["revenue"]))
    wider = quick(include="screens")
    if how == "append":
        wider = quick().set_params(columns__include=["screens"])
        wider["model"].features.transformers.append(("s", "passthrough", ["screens"]))
    wider.fit(films[:160], PAST["revenue"])
    error = log_error(LATER["revenue"], model.predict(LATER))
    assert log_error(LATER["revenue"], wider.predict(films[160:])) < 0.6 * error
    undecided = wider.predict(films[160:].assign(screens=np.nan))
    assert log_error(LATER["revenue"], undecided) < 1.3 * error


def test_a_cross_fitted_branch_leaks_nothing_into_slate_rows():
    films = FILMS.assign(code=np.arange(len(FILMS)))
    model = quick().set_params(columns__include=["code"], model__features__own="drop")
    encoder = TargetEncoder(target_type="continuous", smooth=0.01)
    model["model"].features.transformers.append(("code", encoder, ["code"]))
    model.fit(films[:160], PAST["revenue"])
    # Had the slate's learner seen each film's own revenue, it would read little else.
    forecasts = model.predict(as_slate(films[160:]))
    assert np.corrcoef(np.log(forecasts), np.log(LATER["revenue"]))[0, 1] > 0.5
    assert np.log(forecasts).std() > 0.5


def test_calibration_takes_a_splitter():
    cv = TemporalSplit(2, test_years=3)
    shuffled = PAST.sample(frac=1, random_state=0)
    model = quick().set_params(model__cv=cv).fit(shuffled, shuffled["revenue"])
    held_out = model["model"].calibration_
    latest = PAST[PAST["year"] > PAST["year"].max() - 6]
    assert held_out["actual"].sort_index().equals(latest["revenue"])
    assert held_out["year"].is_monotonic_increasing


def test_a_wide_range_from_thirty_films_holds():
    is_inside = []
    for start in range(4):
        past = PAST[start::5][:30]
        ranges = (
            quick().fit(past, past["revenue"]).predict(LATER, quantiles=[0.005, 0.995])
        )
        is_inside.append(LATER["revenue"].between(*ranges.T))
    assert np.mean(is_inside) > 0.97


class Counting(FunctionTransformer):
    n_rows = 0

    def transform(self, X):
        Counting.n_rows += len(X)
        return X[["year"]].to_numpy()


def counted(work, **options):
    """Return how many rows the features are computed for."""
    model = quick(**options)
    model["model"].features.transformers.append(("count", Counting(), ["year"]))
    Counting.n_rows = 0
    work(model)
    return Counting.n_rows


def test_a_cached_search_computes_features_once(tmp_path):
    def search(model, values):
        grid = {"model__learner__C": values}
        GridSearchCV(model, grid, cv=TemporalSplit(1), refit=False).fit(
            PAST, PAST["revenue"]
        )

    once = counted(lambda model: search(model, [1]))
    assert counted(lambda model: search(model, [1, 2, 4]), memory=tmp_path) == once


def test_a_backtest_reads_each_shape_of_a_test_film_once():
    fold = [(np.arange(160), np.arange(160, 260))]
    cv = type("Folds", (), {"split": lambda *_: fold})()

    def by_hand(model):
        model.fit(PAST, PAST["revenue"]).predict(pd.concat([LATER, as_slate(LATER)]))

    assert counted(lambda m: backtest(m, FILMS, cv=cv, amount=1e7)) == counted(by_hand)


def test_the_class_scorer_serves_any_regressor():
    budgets = FunctionTransformer(lambda films: films[["budget"]].fillna(0))
    line = make_pipeline(budgets, Ridge()).fit(PAST, PAST["revenue"])
    assert 0.55 < make_class_scorer(2)(line, LATER, LATER["revenue"]) < 1
