import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.dummy import DummyRegressor

from skfilm import make_box_office_regressor
from skfilm.datasets import make_films
from skfilm.inspection import chance_above, simulate, slate_outcomes
from skfilm.inspection._market import market_swing

FILMS = make_films(200)
PAST, SLATE = FILMS[:195], FILMS[195:]


@pytest.fixture(scope="module")
def model():
    return make_box_office_regressor().fit(PAST, PAST["revenue"])


def test_draws_follow_each_films_own_range(model):
    draws = simulate(model, SLATE, n_draws=20_000, random_state=1)
    assert draws.shape == (20_000, 5)
    levels = [0.1, 0.5, 0.9]
    below = draws[:, :, None] < model.predict(SLATE, quantiles=levels)
    np.testing.assert_allclose(below.mean(axis=0), [levels] * 5, atol=0.015)


def test_a_seed_repeats_and_a_scenario_scales(model):
    draws = simulate(model, SLATE, 50)
    np.testing.assert_allclose(simulate(model, pl.from_pandas(SLATE), 50), draws)
    np.testing.assert_allclose(
        simulate(model, SLATE, 50, market_change=-0.2), 0.8 * draws
    )
    assert not np.allclose(simulate(model, SLATE, 50, random_state=1), draws)


@pytest.mark.parametrize("swing", [0.0, 0.4])
def test_films_share_the_swing_of_the_training_years_but_not_their_trend(swing):
    rng = np.random.default_rng(0)
    years = rng.integers(0, 20, 800)
    films = pd.DataFrame({"year": 2000 + years, "budget": rng.lognormal(16, 1, 800)})
    effects = rng.normal(size=20)
    market = swing * effects / effects.std() + 0.05 * np.arange(20)
    revenue = films["budget"] * rng.lognormal(market[years], 0.5)
    model = make_box_office_regressor().fit(films, revenue)
    assert market_swing(model) == pytest.approx(swing, abs=0.1)
    logs = np.log(simulate(model, films[:2].assign(year=2020)))
    assert np.cov(logs.T)[0, 1] == pytest.approx(market_swing(model) ** 2, 0.3, 0.02)


def test_outcomes_agree_with_the_draws_and_the_terms(model):
    stake = np.array([0.5, 0.2, 1, 1, 0.1])
    terms = {"gross_share": 0.4, "marketing": 1.0, "stake": stake}
    table = slate_outcomes(model, SLATE, market_change=-0.1, **terms)
    assert table.index.tolist() == [*SLATE.index, "total"]

    draws = simulate(model, SLATE, 200_000, market_change=-0.1)
    profits = stake * (0.4 * draws - 2 * SLATE["budget"].to_numpy())
    draws, profits = (np.c_[part, part.sum(axis=1)] for part in (draws, profits))
    np.testing.assert_allclose(table["mean"], draws.mean(axis=0), rtol=0.03)
    ranges = np.quantile(draws, [0.1, 0.5, 0.9], axis=0).T
    np.testing.assert_allclose(table[["low", "forecast", "high"]], ranges, rtol=0.05)
    np.testing.assert_allclose(
        table["chance_of_loss"], (profits < 0).mean(0), atol=0.02
    )
    misses = np.abs(table["profit"] - profits.mean(axis=0))
    assert (misses < 0.01 * profits.std(axis=0)).all()
    for column, level in ("profit_low", 0.1), ("profit_high", 0.9):
        below = (profits < table[column].to_numpy()).mean(axis=0)
        np.testing.assert_allclose(below, level, atol=0.015)


def test_by_default_a_film_breaks_even_at_two_and_a_half_budgets(model):
    table = slate_outcomes(model, SLATE)[:-1]
    chances = chance_above(model, SLATE, 2.5 * SLATE["budget"])
    np.testing.assert_allclose(1 - table["chance_of_loss"], chances, atol=0.01)
    np.testing.assert_allclose(table["forecast"], model.predict(SLATE), rtol=1e-6)


def test_a_model_that_saw_no_budgets_gives_no_chance_of_breaking_even():
    model = make_box_office_regressor("development").fit(PAST, PAST["revenue"])
    with pytest.raises(ValueError, match=r"saw no budgets.*profit=False"):
        slate_outcomes(model, SLATE)
    assert slate_outcomes(model, SLATE, profit=False).columns[-1] == "high"
    assert np.isfinite(chance_above(model, SLATE, 1e7)).all()


@pytest.mark.parametrize(
    ("films", "options", "message"),
    [
        (SLATE[:0], {}, "slate is empty"),
        (SLATE.assign(budget=[1e7, None, 0, 1e7, 1e7]), {}, "'Film 197', 'Film 198'"),
        (SLATE.assign(budget=[12.5, *[1e7] * 4]), {}, "'Film 196' is far outside"),
        (SLATE.drop(columns="budget"), {}, "no 'budget' column"),
        (SLATE, {"stake": 25}, "stake holds 25"),
        (SLATE, {"gross_share": 50}, "gross_share holds 50"),
        (SLATE, {"marketing": 2e7}, "marketing holds 2"),
        (SLATE, {"stake": None}, "stake holds None"),
        (SLATE, {"stake": [1, 1]}, "2 values for 5 films"),
        (SLATE, {"market_change": -20}, "give -0.2"),
    ],
)
def test_bad_input_is_named(model, films, options, message):
    with pytest.raises(ValueError, match=message):
        slate_outcomes(model, films, **options)


def test_a_model_with_no_range_is_told_how_to_get_one():
    with pytest.raises(TypeError, match="RevenueRegressor"):
        simulate(DummyRegressor().fit(PAST, PAST["revenue"]), SLATE)
