from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import TimeSeriesSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from skfilm import MultiLabelThresholdClassifier
from skfilm.learners._cutoffs import tune_cutoffs
from skfilm.metrics import label_accuracy


def calibrated(n_films, seed=0):
    """Return X, the true chances of a common, a scarce and a rare label, and y."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_films, 3))
    chances = 1 / (1 + np.exp([0, 2.5, 4.5] - 1.5 * X))
    return X, chances, (rng.random(X.shape) < chances).astype(int)


X, _, Y = calibrated(600)


def fit(y=Y, estimator=None, **parameters):
    estimator = LogisticRegression() if estimator is None else estimator
    return MultiLabelThresholdClassifier(estimator, **parameters).fit(X, y)


@pytest.mark.parametrize("threshold", [0.3, [0.5, 0.2, 0.1]])
def test_fixed_cutoffs(threshold):
    model = fit(threshold=threshold)
    expected = OneVsRestClassifier(LogisticRegression()).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected)
    np.testing.assert_array_equal(model.predict(X), expected >= threshold)
    assert model.score(X, Y) == f1_score(Y, model.predict(X), average="micro")


def test_at_least_one_gives_the_likeliest_label():
    model = fit(threshold=1, at_least_one=True)
    expected = np.eye(3)[model.predict_proba(X).argmax(axis=1)]
    np.testing.assert_array_equal(model.predict(X), expected)


@pytest.mark.parametrize(
    ("metric", "score"),
    [
        ("f1_micro", partial(f1_score, average="micro")),
        ("f1_macro", partial(f1_score, average="macro")),
        ("accuracy", label_accuracy),
        (
            "balanced_accuracy",
            lambda y, p: np.mean([*map(balanced_accuracy_score, y.T, p.T)]),
        ),
    ],
)
def test_tuning_matches_the_best_fixed_cutoff_on_new_films(metric, score):
    _, chances, y = calibrated(20_000)
    cutoffs = tune_cutoffs(y, chances, metric, 100)
    _, chances, y = calibrated(20_000, seed=1)
    fixed = max(score(y, chances >= cutoff) for cutoff in (0.05, 0.1, 0.2, 0.35, 0.5))
    assert score(y, chances >= cutoffs) > fixed - 0.003


def test_a_function_tunes_like_the_named_metric():
    def f1(truth, predicted):
        return 2 * (truth & predicted).sum() / (truth.sum() + predicted.sum())

    np.testing.assert_allclose(
        fit(metric=f1).thresholds_, fit(metric="f1_macro").thresholds_
    )


def test_rare_labels_are_shrunk_most():
    own, shrunk, shared = (
        fit(metric="f1_macro", shrinkage=shrinkage).thresholds_
        for shrinkage in (0, 100, 1e12)
    )
    np.testing.assert_allclose(shared, shared[0])
    trust = Y.sum(axis=0) / (Y.sum(axis=0) + 100)
    np.testing.assert_allclose(shrunk, trust * own + (1 - trust) * shared)
    assert own[2] < own[0]


def test_tuning_is_out_of_fold():
    # On its own training films this model is certain, so 0.5 would look perfect.
    model = fit(
        estimator=KNeighborsClassifier(40, weights="distance"), metric="f1_macro"
    )
    assert model.thresholds_[2] < 0.25


def test_forward_splits_work():
    assert fit(cv=TimeSeriesSplit(3)).score(X, Y) > 0.55


@pytest.mark.parametrize(
    "estimator",
    [
        LogisticRegression(),
        OneVsRestClassifier(LogisticRegression()),
        MultiOutputClassifier(LogisticRegression()),
        RandomForestClassifier(5, random_state=0),
    ],
)
@pytest.mark.parametrize("varying", [0, 1, 3])
def test_labels_with_one_film_none_or_all_keep_their_columns(estimator, varying):
    y = np.column_stack(
        [Y[:, :varying], np.arange(600) == 0, np.zeros(600), np.ones(600)]
    )
    model = fit(y, estimator)
    assert model.predict(X).shape == model.predict_proba(X).shape == y.shape
    assert model.predict(X)[:, -2:].tolist() == [[0, 1]] * 600


def test_takes_raw_text_and_works_in_cross_val_predict():
    texts = ["war spy", "love story", "war story", "love song"] * 5
    y = np.array([[1, 0, 0], [0, 1, 0]] * 10)
    model = MultiLabelThresholdClassifier(
        make_pipeline(TfidfVectorizer(), LogisticRegression())
    )
    np.testing.assert_array_equal(cross_val_predict(model, texts, y, cv=2), y)
    assert (
        cross_val_predict(model, texts, y, cv=2, method="predict_proba").shape
        == y.shape
    )


@pytest.mark.parametrize(
    "form", [sparse.csr_array, pd.DataFrame, np.ndarray.tolist, np.bool_]
)
def test_y_in_any_form(form):
    np.testing.assert_array_equal(fit(form(Y)).predict(X), fit().predict(X))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"threshold": 30}, "threshold=30"),
        ({"threshold": "best"}, "'tuned'"),
        ({"threshold": [0.5, 0.5]}, "each of the 3 labels"),
        ({"metric": "roc_auc"}, "metric='roc_auc'"),
        ({"estimator": LinearSVC()}, "CalibratedClassifierCV"),
        ({"y": np.where(Y, np.nan, 0)}, "holds nan"),
    ],
)
def test_bad_input(parameters, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(**parameters)
