"""scikit-learn's searches and ensembles, around our systems."""

import joblib
import numpy as np
import pytest
from scipy.stats import loguniform
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import VotingClassifier, VotingRegressor
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.frozen import FrozenEstimator
from sklearn.inspection import permutation_importance
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    HalvingGridSearchCV,
    RandomizedSearchCV,
)

import skfilm
from skfilm.datasets import make_films
from skfilm.model_selection import TemporalSplit

FILMS = make_films(400)
PAST, LATER = FILMS[:300], FILMS[300:]
GENRES = skfilm.MultiLabelBinarizer().fit_transform(FILMS["genres"])
QUICK = {"model__learner__n_estimators": 30}


def is_hit(films):
    return films["revenue"] > 2e7


@pytest.mark.parametrize(
    ("make", "target"),
    [
        (skfilm.make_box_office_regressor, "revenue"),
        (skfilm.make_rating_regressor, "rating"),
    ],
)
def test_randomised_search_and_importance(make, target):
    space = {"model__learner__C": loguniform(0.1, 10)}
    search = RandomizedSearchCV(
        make().set_params(**QUICK), space, n_iter=2, cv=TemporalSplit(1), random_state=0
    )
    columns = ["year", "genres", "votes"]
    search.fit(PAST[columns], PAST[target])
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    result = permutation_importance(
        search, LATER[columns], LATER[target], n_repeats=2, random_state=0
    )
    _, genres, votes = result.importances_mean
    assert genres > 0.05
    assert votes == 0


def test_halving_search():
    search = HalvingGridSearchCV(
        skfilm.make_box_office_classifier().set_params(**QUICK),
        {"model__half_life": [2, 5, 20]},
        cv=TemporalSplit(1),
        min_resources=130,
        error_score="raise",
        random_state=0,
    )
    assert search.fit(FILMS, is_hit(FILMS)).n_resources_ == [130, 390]
    assert search.best_score_ > 0.6


def test_voting():
    stages = ["development", "preproduction"]
    members = [
        (s, skfilm.make_box_office_regressor(s).set_params(**QUICK)) for s in stages
    ]
    vote = VotingRegressor(members).fit(PAST, PAST["revenue"])
    np.testing.assert_allclose(vote.predict(LATER), vote.transform(LATER).mean(axis=1))

    members = [
        (s, skfilm.make_box_office_classifier(s).set_params(**QUICK)) for s in stages
    ]
    vote = VotingClassifier(members, voting="soft").fit(PAST, is_hit(PAST))
    chances = [member.predict_proba(LATER) for member in vote.estimators_]
    np.testing.assert_allclose(vote.predict_proba(LATER), np.mean(chances, axis=0))


def test_calibration():
    model = skfilm.make_box_office_classifier().set_params(**QUICK)
    by_folds = CalibratedClassifierCV(model, cv=TemporalSplit(2)).fit(
        PAST, is_hit(PAST)
    )
    frozen = FrozenEstimator(model.fit(PAST[:200], is_hit(PAST[:200])))
    on_later = CalibratedClassifierCV(frozen).fit(PAST[200:], is_hit(PAST[200:]))
    for calibrated in (by_folds, on_later):
        chances = calibrated.predict_proba(LATER)[:, 1]
        assert chances.mean() == pytest.approx(is_hit(LATER).mean(), abs=0.15)
        assert roc_auc_score(is_hit(LATER), chances) > 0.65


def test_genres_under_a_temporal_search():
    grid = {"columns__include": [(), ("title",)]}
    search = GridSearchCV(
        skfilm.make_genre_classifier(), grid, cv=TemporalSplit(1), scoring="f1_micro"
    )
    assert search.fit(FILMS, GENRES).cv_results_["mean_test_score"].min() > 0.8


@pytest.mark.slow
def test_a_search_on_a_dask_cluster_scores_as_a_serial_one():
    from distributed import Client, LocalCluster

    from examples.tuning import GRID, make_model

    def scores(n_jobs):
        search = GridSearchCV(
            make_model(),
            GRID,
            cv=TemporalSplit(1),
            scoring="neg_log_loss",
            n_jobs=n_jobs,
            refit=False,
        )
        return search.fit(FILMS, is_hit(FILMS)).cv_results_["mean_test_score"]

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            on_cluster = scores(n_jobs=-1)
        n_tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)

    assert len(n_tasks) == 2
    assert min(n_tasks.values()) > 0
    assert len(set(on_cluster)) == 4
    np.testing.assert_allclose(on_cluster, scores(n_jobs=None), rtol=1e-5)
