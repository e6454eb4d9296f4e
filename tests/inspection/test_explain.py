from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from skfilm import MultiLabelBinarizer, make_box_office_regressor, make_rating_regressor
from skfilm.datasets import make_films
from skfilm.inspection import explain
from skfilm.inspection._shapley import coalitions, shapley_values

FILMS = make_films(160).rename(index=lambda row: f"film-{row}")
PAST, SLATE = FILMS[:150], FILMS[150:]


@pytest.fixture(scope="module")
def model():
    return make_box_office_regressor().fit(PAST, PAST["revenue"])


def by_definition(predict, film, columns):
    """Average each column's gain over every order in which they could be decided."""
    orders = list(permutations(columns))
    steps = [
        film.assign(**dict.fromkeys(order[n:], np.nan))
        for order in orders
        for n in range(len(columns) + 1)
    ]
    logs = np.log(predict(pd.concat(steps))).reshape(len(orders), -1)
    gains = pd.Series(np.diff(logs).ravel(), np.ravel(orders))
    return np.exp(logs[0, 0]), np.exp(gains.groupby(level=0).mean())


def test_a_few_cells_get_their_exact_values_and_blank_ones_get_one(model):
    decided = ["budget", "genres", "studios", "release_date"]
    film = SLATE[:1].assign(**dict.fromkeys(SLATE.columns.difference(decided), np.nan))
    baseline, exact = by_definition(model.predict, film, decided)
    parts = explain(model, film).iloc[0]
    assert parts["baseline"] == pytest.approx(baseline, rel=1e-4)
    np.testing.assert_allclose(parts[exact.index], exact, rtol=1e-4)
    assert (parts.drop(["baseline", *decided]) == 1).all()


def test_full_rows_multiply_to_the_forecast_whatever_comes_with_them(model):
    parts = explain(model, SLATE[:3])
    assert parts.index.equals(SLATE.index[:3])
    assert parts.columns.tolist() == ["baseline", *model["columns"].columns_]
    np.testing.assert_allclose(parts.prod(axis=1), model.predict(SLATE[:3]))
    np.testing.assert_allclose(explain(model, SLATE.iloc[2]), parts[2:], rtol=1e-4)
    in_polars = explain(model, pl.from_pandas(SLATE[:1]))
    np.testing.assert_allclose(in_polars, parts[:1], rtol=1e-4)


def test_a_film_with_nothing_decided_is_the_baseline(model):
    film = SLATE[:1].assign(**dict.fromkeys(SLATE, np.nan))
    parts = explain(model, film).iloc[0]
    assert parts["baseline"] == pytest.approx(model.predict(film)[0])
    assert (parts.iloc[1:] == 1).all()


def test_a_planted_effect_is_found_and_noise_is_not():
    rng = np.random.default_rng(0)
    films = pd.DataFrame(
        {
            "year": rng.integers(2000, 2020, 600),
            "genres": rng.choice(["Horror", "Drama"], 600),
            "runtime": rng.normal(100, 10, 600),
        }
    )
    revenue = np.where(films["genres"] == "Horror", 4e7, 1e7) * rng.lognormal(
        0, 0.2, 600
    )
    parts = explain(make_box_office_regressor().fit(films, revenue), films[:40])
    by_genre = parts["genres"].groupby(films["genres"]).median()
    assert by_genre["Horror"] / by_genre["Drama"] == pytest.approx(4, rel=0.2)
    assert np.log(parts["runtime"]).std() < 0.1


def test_a_ratings_parts_add_up():
    model = make_rating_regressor().fit(PAST, PAST["rating"])
    slate = SLATE[:2].assign(cast=None)
    parts = explain(model, slate)
    np.testing.assert_allclose(parts.sum(axis=1), model.predict(slate))
    assert (parts["cast"] == 0).all()


def own_pipeline(numbers, learner):
    features = make_column_transformer(
        (numbers, ["runtime"]),
        (TfidfVectorizer(), "synopsis"),
        (MultiLabelBinarizer(), "genres"),
    )
    return make_pipeline(features, learner)


def test_a_pipeline_of_ones_own():
    on_logs = TransformedTargetRegressor(Ridge(), func=np.log, inverse_func=np.exp)
    model = own_pipeline(SimpleImputer(), on_logs).fit(PAST, PAST["revenue"])
    parts = explain(model, SLATE)
    assert parts.columns.tolist() == ["baseline", "synopsis", "genres", "runtime"]
    np.testing.assert_allclose(parts.prod(axis=1), model.predict(SLATE))

    model = own_pipeline(SimpleImputer(), Ridge()).fit(PAST, PAST["rating"])
    effect = model[-1].coef_[0] * (SLATE["runtime"] - PAST["runtime"].mean())
    np.testing.assert_allclose(explain(model, SLATE)["runtime"], effect)


@pytest.mark.parametrize(
    "selection", [[1, 2], slice(1, 3), slice("year", "budget"), [False, True, True]]
)
def test_only_the_columns_that_a_pipeline_selects_get_a_part(selection):
    films = PAST[["title", "year", "budget"]]
    model = make_pipeline(
        make_column_transformer((SimpleImputer(), selection)), Ridge()
    )
    parts = explain(model.fit(films, PAST["rating"]), films[:1])
    assert parts.columns.tolist() == ["baseline", "year", "budget"]


def test_leaving_out_a_released_films_cell_means_undecided_not_obscure():
    films = make_films(300)[["runtime", "countries", "languages", "budget"]]
    is_obscure = np.arange(300) % 3 == 0
    films["budget"] = np.where(is_obscure, np.nan, 1e7)
    revenue = np.where(is_obscure, 1e5, 1e7) * np.random.default_rng(0).lognormal(
        0, 0.2, 300
    )
    model = make_box_office_regressor().fit(films, revenue)
    film, clean = films[-1:], model["columns"].transform(films[-1:])
    assert not model["model"].is_undecided(clean.assign(budget=np.nan))[0]

    def forecast(films):
        is_whole = films.notna().all(axis=1)
        return model["model"].predict(
            model["columns"].transform(films), undecided=~is_whole
        )

    _, exact = by_definition(forecast, film, list(film))
    np.testing.assert_allclose(
        explain(model, film).iloc[0][exact.index], exact, rtol=1e-4
    )


def test_bad_input_is_named(model):
    with pytest.raises(ValueError, match="slate is empty"):
        explain(model, SLATE[:0])
    with pytest.raises(TypeError, match="gives classes"):
        explain(DummyClassifier().fit(PAST, PAST["sequel"]), SLATE)
    with pytest.raises(ValueError, match="SimpleImputer"):
        explain(own_pipeline("passthrough", Ridge()).fit(PAST, PAST["rating"]), SLATE)


@given(st.integers(2, 16), st.sampled_from([1, 64, 256]), st.integers(0, 99))
def test_sampling_is_exact_for_pairwise_games_and_ignores_a_null_player(n, size, seed):
    pairs = np.random.default_rng(seed).normal(size=(n, n))
    pairs[0] = pairs[:, 0] = 0
    masks = coalitions(n, size)
    shares = shapley_values(masks, np.einsum("ci,ij,cj->c", masks, pairs, masks))
    np.testing.assert_allclose(shares, (pairs + pairs.T).sum(axis=0) / 2, atol=1e-9)
    assert len(np.unique(masks, axis=0)) == len(masks) <= max(size + 2 * n, 4 * n + 2)
