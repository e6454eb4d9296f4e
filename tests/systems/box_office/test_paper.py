import numpy as np
import pytest
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV

from skfilm import (
    RevenueDiscretizer,
    make_box_office_classifier,
    make_box_office_regressor,
)
from skfilm.datasets import make_films
from skfilm.inspection import chance_above, comparables
from skfilm.model_selection import TemporalSplit, temporal_train_test_split

PAST, SLATE = temporal_train_test_split(make_films(400))
THRESHOLD = PAST["revenue"].median()
IS_HIT = PAST["revenue"] > THRESHOLD


def classifier(stage="preproduction", **options):
    return make_box_office_classifier(stage, recipe="paper", **options).set_params(
        model__epochs=2
    )


def test_the_base_classifier_ranks_later_films():
    model = make_box_office_classifier(recipe="paper").fit(PAST, IS_HIT)
    assert list(model.named_steps) == ["columns", "features", "select", "model"]
    assert "numbers__budget" in model[:-1].get_feature_names_out()
    assert (
        roc_auc_score(SLATE["revenue"] > THRESHOLD, model.predict_proba(SLATE)[:, 1])
        > 0.8
    )


def test_the_regressor_forecasts_dollars_with_ranges():
    model = make_box_office_regressor(recipe="paper").fit(PAST, PAST["revenue"])
    low, median, high = model.predict(SLATE, quantiles=[0.1, 0.5, 0.9]).T
    assert model.score(SLATE, SLATE["revenue"]) > 0.3
    assert ((low < median) & (median < high)).all()
    assert 0.6 < SLATE["revenue"].between(low, high).mean() < 0.95
    np.testing.assert_allclose(chance_above(model, SLATE, high), 0.1, atol=0.01)
    assert len(comparables(model, SLATE[:2], k=3)) == 6


@pytest.mark.slow
def test_a_search_reaches_the_graph_and_the_network(tmp_path):
    grid = {"features__graph__q": [0.5, 2], "model__dropout": [0.2, 0.5]}
    search = GridSearchCV(
        classifier(memory=str(tmp_path)),
        grid,
        cv=TemporalSplit(1),
        scoring="neg_log_loss",
        refit=False,
        error_score="raise",
    )
    search.fit(PAST, RevenueDiscretizer(3).fit_transform(PAST["revenue"]))
    assert len(set(search.cv_results_["mean_test_score"])) == 4


@pytest.mark.parametrize(
    ("network", "reads_studios"), [("rnn", False), ("base+rnn", True)]
)
@pytest.mark.slow
def test_each_network_reads_its_own_columns_of_the_stage(network, reads_studios):
    model = classifier("development", network=network).fit(PAST, IS_HIT)

    def changes(column):
        shuffled = SLATE.assign(**{column: SLATE[column].array[::-1]})
        return not np.allclose(
            model.predict_proba(shuffled), model.predict_proba(SLATE), rtol=0, atol=1e-6
        )

    assert model[:-1].get_feature_names_out()[-1] == "synopsis__synopsis"
    assert changes("synopsis")
    assert changes("studios") == reads_studios
    assert not any(map(changes, ["budget", "cast", "revenue"]))


def test_a_first_films_collection_changes_nothing():
    model = classifier().fit(PAST, IS_HIT)
    is_first = ~model["columns"].transform(PAST)["sequel"]
    firsts = PAST[is_first & PAST["collection"].notna()]
    np.testing.assert_allclose(
        model.predict_proba(firsts),
        model.predict_proba(firsts.assign(collection=None)),
        atol=1e-6,
    )


@pytest.mark.parametrize("column", ["budget", "year", "synopsis", "cast"])
@pytest.mark.slow
def test_one_column_of_a_few_films_is_enough(column):
    films = PAST[[column]].iloc[::8]
    probabilities = classifier().fit(films, IS_HIT.iloc[::8]).predict_proba(films)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


@pytest.mark.slow
def test_a_sparse_text_encoder_adds_a_branch():
    model = classifier(text_encoder=TfidfVectorizer()).fit(PAST, IS_HIT)
    encoded = model[:2].transform(SLATE)[
        :, model["features"].output_indices_["text_encoder"]
    ]
    assert np.linalg.norm(encoded, axis=1).max() == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("network", ["rnn", "base+rnn"])
def test_the_recurrent_regressors_give_ranges(network):
    model = make_box_office_regressor(recipe="paper", network=network).set_params(
        model__learner__epochs=2
    )
    ranges = model.fit(PAST, PAST["revenue"]).predict(SLATE, quantiles=[0.1, 0.9])
    assert (np.diff(ranges) > 0).all()


@pytest.mark.slow
@pytest.mark.parametrize("network", ["base", "rnn"])
def test_an_included_column_is_learnt_from(network):
    def with_screens(films):
        return films[["year", "synopsis"]].assign(screens=films["revenue"] ** 0.5)

    model = classifier(network=network, include="screens")
    model.set_params(model__epochs=10, model__learning_rate=0.01)
    chances = model.fit(with_screens(PAST), IS_HIT).predict_proba(with_screens(SLATE))
    assert roc_auc_score(SLATE["revenue"] > THRESHOLD, chances[:, 1]) > 0.9


@pytest.mark.slow
def test_a_film_of_zero_weight_teaches_nothing():
    weights = np.arange(len(PAST)) % 4 > 0
    with config_context(enable_metadata_routing=True):
        first, second = (
            classifier().fit(PAST, y, sample_weight=weights).predict_proba(SLATE)
            for y in (IS_HIT, weights == IS_HIT)
        )
    np.testing.assert_allclose(first, second, atol=1e-4)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="network must be one of"):
        classifier(network="cnn")
    with pytest.raises(ValueError, match="strings would sort wrongly"):
        classifier().fit(PAST, np.where(IS_HIT, "hit", "flop"))
    with pytest.raises(ValueError, match="too few"):
        classifier().fit(PAST[:10], np.arange(10) % 2)
    with pytest.raises(ValueError, match="use network='base'"):
        classifier(network="rnn").fit(PAST.drop(columns="synopsis"), IS_HIT)
    with pytest.raises(ValueError, match="Revenue must be positive"):
        make_box_office_regressor(recipe="paper").fit(PAST, PAST["revenue"] * IS_HIT)
