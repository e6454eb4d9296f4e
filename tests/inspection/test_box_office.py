import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skfilm import (
    MultiLabelBinarizer,
    make_box_office_classifier,
    make_box_office_regressor,
)
from skfilm.datasets import make_films
from skfilm.inspection import chance_above, comparables, unknown_names
from skfilm.model_selection import TemporalSplit

FILMS = make_films(200).rename(index=lambda row: f"film-{row}")
PAST, SLATE = FILMS[:190], FILMS[190:]


@pytest.fixture(scope="module")
def search():
    grid = {"model__learner__n_estimators": [20]}
    return GridSearchCV(make_box_office_regressor(), grid, cv=TemporalSplit(1)).fit(
        PAST, PAST["revenue"]
    )


def test_chance_agrees_with_the_quantiles(search):
    for level in (0.02, 0.3, 0.9):
        amounts = search.best_estimator_.predict(SLATE, quantiles=[level])[:, 0]
        np.testing.assert_allclose(chance_above(search, SLATE, amounts), 1 - level)


def test_chance_of_odd_amounts(search):
    record = 1.2 * PAST["revenue"].max()
    chances = chance_above(search, SLATE[:3], [0, None, record])
    assert chances[0] == 1
    assert np.isnan(chances[1])
    assert 0 < chances[2] < 0.1
    with pytest.raises(ValueError, match="2 amounts for 10 films"):
        chance_above(search, SLATE, [1, 2])


def test_comparables_are_ranked_with_what_they_earned(search):
    twin = PAST.loc[["film-50"]].assign(release_date="2030-01-01").set_axis(["twin"])
    similar = comparables(search, pd.concat([twin, twin.set_axis(["other"])]), k=4)
    assert similar.index.tolist() == ["twin"] * 4 + ["other"] * 4
    assert similar["training_index"].iloc[0] == "film-50"
    assert similar.loc["twin", "similarity"].is_monotonic_decreasing
    assert similar["similarity"].between(0, 1).all()
    assert (
        similar["revenue"].tolist()
        == PAST["revenue"][similar["training_index"]].tolist()
    )


def test_an_undated_idea_is_compared_with_recent_films(search):
    idea = SLATE[:1].assign(**dict.fromkeys(SLATE, np.nan)).assign(genres="Horror")
    assert comparables(search, idea, k=2)["year"].min() > 2008


def test_comparables_opened_earlier(search):
    similar = comparables(search, PAST[:3], k=500)
    assert sorted(similar.loc[["film-2"], "training_index"]) == ["film-0", "film-1"]
    assert "film-0" not in similar.index


def test_a_classifier_has_comparables_but_no_chance_of_an_amount():
    model = make_box_office_classifier().set_params(model__learner__n_estimators=5)
    is_hit = PAST["revenue"] > 2e7
    similar = comparables(model.fit(PAST, is_hit), SLATE)
    assert similar["class"].tolist() == is_hit[similar["training_index"]].tolist()
    with pytest.raises(TypeError, match="make_box_office_regressor"):
        chance_above(model, SLATE, 1e6)


def test_polars_and_pandas_output_get_the_same_answers(search):
    slate = pl.from_pandas(SLATE)
    expected = chance_above(search, SLATE, SLATE["budget"])
    np.testing.assert_allclose(chance_above(search, slate, slate["budget"]), expected)
    expected = comparables(search, SLATE.reset_index(drop=True))
    with config_context(transform_output="pandas"):
        pd.testing.assert_frame_equal(comparables(search, slate), expected)


def test_a_pipeline_of_ones_own_is_compared_on_the_columns_that_it_reads():
    genres = make_column_transformer((MultiLabelBinarizer(), "genres"))
    model = make_pipeline(genres, Ridge()).fit(PAST, PAST["revenue"])
    with pytest.raises(TypeError, match="Pass them as past="):
        comparables(model, SLATE)
    similar = comparables(model, SLATE[:1].assign(genres="horror"), k=3, past=PAST)
    found = PAST.loc[similar["training_index"]]
    assert all("Horror" in genres for genres in found["genres"])
    assert similar["revenue"].tolist() == found["revenue"].tolist()


def test_unknown_names(search):
    slate = pd.DataFrame(
        {"studios": ["STUDIO-1", "Stuido 2|Zyzzyva"]}, index=["a", "b"]
    )
    unknown = unknown_names(search, slate, k=1)
    assert unknown.index.tolist() == ["b", "b"]
    assert unknown.to_dict("list") == {
        "column": ["studios", "studios"],
        "name": ["Stuido 2", "Zyzzyva"],
        "nearest": [["Studio 2"], []],
    }
    assert unknown_names(search, PAST).empty


@pytest.mark.parametrize("question", [comparables, unknown_names])
def test_an_unfitted_model_is_an_error(question):
    with pytest.raises(NotFittedError):
        question(make_box_office_regressor(), SLATE)
