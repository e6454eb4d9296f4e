import copy
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.exceptions import NotFittedError
from sklearn.metrics import get_scorer, r2_score, recall_score
from sklearn.model_selection import GridSearchCV

from skfilm import KerasDenseClassifier, KerasDenseRegressor

QUICK = {"epochs": 15, "learning_rate": 0.02, "random_state": 0}
X, y = make_classification(200, n_features=6, class_sep=2, flip_y=0, random_state=0)


def test_string_labels_work_with_roc_auc():
    labels = np.array(["flop", "hit"])[y]
    model = KerasDenseClassifier((8,), **QUICK).fit(X, labels)
    assert model.predict_proba(X).shape == (200, 2)
    assert set(model.predict(X)) == {"flop", "hit"}
    assert get_scorer("roc_auc")(model, X, labels) > 0.95


@pytest.mark.parametrize(
    ("dtype", "kind"), [("Int64", "i"), ("boolean", "b"), (object, "i")]
)
def test_pandas_labels_keep_their_kind(dtype, kind):
    model = KerasDenseClassifier((), epochs=1).fit(X, pd.Series(y, dtype=dtype))
    assert model.classes_.dtype.kind == kind


def test_a_sparse_multi_label_target_gets_a_probability_for_each_label():
    labels = np.c_[X[:, :2] > 0, np.zeros(200)].astype(int)
    model = KerasDenseClassifier((16,), **QUICK).fit(X, sparse.csr_array(labels))
    assert model.predict_proba(X).shape == (200, 3)
    assert model.score(X, labels) > 0.9


@pytest.mark.parametrize("multilabel", [False, True])
def test_balanced_class_weights_find_a_rare_class(multilabel):
    rare = np.random.default_rng(0).random(200) < 0.15 * y
    target = np.c_[y, np.zeros(200, int), rare] if multilabel else rare
    recalls = []
    for class_weight in (None, "balanced"):
        model = KerasDenseClassifier((), class_weight=class_weight, **QUICK)
        predicted = model.fit(X, target).predict(X)
        recalls.append(
            recall_score(rare, predicted[:, -1] if multilabel else predicted)
        )
    assert recalls[0] < 0.2
    assert recalls[1] > 0.7


def test_the_regressor_takes_several_targets_in_any_unit():
    targets = np.c_[1e8 + 1e7 * X[:, 0], 1e-3 * X[:, 1]]
    model = KerasDenseRegressor((16,), activation="prelu", batch_norm=True, **QUICK)
    predicted = model.fit(X, targets).predict(X)
    assert r2_score(targets, predicted, multioutput="raw_values").min() > 0.85


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_budgets_and_years_need_no_scaler(container):
    films = np.c_[5e7 + 1e7 * X[:, 0], 2000 + 5 * X[:, 1], np.full(200, 2020)]
    target = X[:, 0] + X[:, 1]
    model = KerasDenseRegressor((16,), **QUICK).fit(container(films), target)
    assert model.score(container(np.add(films, [0, 0, 3])), target) > 0.9


def test_rows_of_weight_zero_have_no_effect():
    model = KerasDenseRegressor((4,), **QUICK)
    expected = model.fit(X[:100], X[:100, 0]).predict(X)
    spoilt = np.r_[X[:100, 0], np.full(100, 1e3)]
    model.fit(
        np.r_[X[:100], 1e3 * X[100:]], spoilt, sample_weight=np.repeat([7, 0], 100)
    )
    np.testing.assert_allclose(model.predict(X), expected, atol=1e-4)


def test_sample_weights_pull_the_fit():
    model = KerasDenseRegressor((), **QUICK | {"epochs": 100})
    model.fit([[0.0], [0.0]], [0, 10], sample_weight=[1, 9])
    assert model.predict([[0.0]]) == pytest.approx(9, abs=0.1)


def test_sparse_input_gives_the_dense_result_and_stays_sparse():
    model = KerasDenseClassifier((4,), **QUICK | {"epochs": 1})
    expected = model.fit(X, y).predict_proba(X)
    stored = sparse.coo_array(X)
    chances = model.fit(stored, y).predict_proba(stored)
    np.testing.assert_allclose(chances, expected, atol=1e-4)

    wide = sparse.random_array((2000, 20_000), density=1e-3, format="csr", rng=0)
    tracemalloc.start()
    try:
        model.fit(wide, np.tile(y, 10)).predict(wide)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4 * np.prod(wide.shape) / 4


def test_l2_shrinks_the_weights():
    sizes = [
        np.abs(
            KerasDenseClassifier((), l2=l2, **QUICK).fit(X, y).model_.get_weights()[0]
        ).sum()
        for l2 in (0, 1)
    ]
    assert sizes[1] < sizes[0] / 3


def test_warm_start_trains_a_copy_further_and_leaves_frozen_layers():
    first = KerasDenseRegressor((8,), **QUICK | {"epochs": 2}).fit(X, X[:, 0])
    before = first.predict(X)
    second = copy.deepcopy(first).set_params(warm_start=True, epochs=3)
    second.model_.layers[1].trainable = False
    second.fit(X, X[:, 0] + 1)
    assert second.history_["loss"][:2] == first.history_["loss"]
    assert second.current_epoch == 5
    assert (second.predict(X) - before).mean() > 0.3
    np.testing.assert_array_equal(
        second.model_.get_weights()[0], first.model_.get_weights()[0]
    )
    np.testing.assert_allclose(first.predict(X), before, atol=1e-5)


def test_warm_start_takes_some_of_the_classes_but_no_new_one():
    model = KerasDenseClassifier((4,), epochs=1, warm_start=True).fit(X, y)
    assert model.fit(X[y == 1], y[y == 1]).classes_.tolist() == [0, 1]
    with pytest.raises(ValueError, match="warm_start=False"):
        model.fit(X, y + 1)


def test_a_diverging_loss_is_an_error_and_leaves_no_model():
    model = KerasDenseRegressor(optimizer="sgd", learning_rate=1e6)
    with pytest.raises(ValueError, match=r"diverged.*learning_rate"):
        model.fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_an_overflowing_prediction_is_an_error():
    model = KerasDenseRegressor((), epochs=1).fit(X, y)
    model.model_.set_weights([np.ones((6, 1)), np.zeros(1)])
    with pytest.raises(ValueError, match="row 1"):
        model.predict([X[0], np.full(6, 3e38)])


@pytest.mark.parametrize(
    ("parameters", "features", "target", "message"),
    [
        ({}, np.where(X > 3, np.nan, X), y, "NaN"),
        ({}, X, pd.Series(["hit", "flop", None, "hit"] * 50), "50 missing"),
        ({}, X, y[:-1], "200 and 199"),
        ({}, X, np.zeros(200), "one class"),
        ({}, X, X[:, 0], "continuous"),
        ({}, X, np.c_[y, y] * 2 - 1, "0 and 1"),
        ({"epochs": 0}, X, y, "epochs"),
        ({"dropout": 1.0}, X, y, "dropout"),
        ({"hidden_layer_sizes": (4, 0)}, X, y, "hidden_layer_sizes"),
        ({"validation_fraction": 1}, X, y, "validation_fraction"),
        ({"early_stopping": True, "validation_fraction": 0}, X, y, "early_stopping"),
        ({"class_weight": [{0: 1, 1: 2}]}, X, np.c_[y, y], "each of the 2 labels"),
    ],
)
def test_bad_input_is_named(parameters, features, target, message):
    with pytest.raises(ValueError, match=message):
        KerasDenseClassifier(**parameters).fit(features, target)


def test_a_misspelt_parameter_is_refused():
    with pytest.raises(ValueError, match="Invalid parameter"):
        KerasDenseClassifier().set_params(model__dropout=0.5)


@pytest.mark.slow
def test_a_parallel_search_scores_as_a_serial_one():
    model, grid = KerasDenseClassifier((4,), **QUICK), {"dropout": [0.0, 0.5]}
    scores = [
        GridSearchCV(model, grid, cv=2, scoring="neg_log_loss", n_jobs=n_jobs)
        .fit(pd.DataFrame(X), y)
        .cv_results_["mean_test_score"]
        for n_jobs in (1, 2)
    ]
    np.testing.assert_allclose(*scores, rtol=1e-4)
    assert scores[0][0] != scores[0][1]
