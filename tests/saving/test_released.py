"""Whatever joblib saved with the released version opens, and predicts as it did."""

import os
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import joblib
import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.base import clone

import skfilm
from skfilm.datasets import make_films
from skfilm.inspection import comparables
from tests.common.cases import cases_by_area
from tests.common.outputs import assert_same, output

RELEASED = "730ac77"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("released")]

REFITTED = [
    "box_office_classifier",
    "box_office_regressor-development",
    "box_office_regressor-encoders",
    "box_office_regressor-paper",
    "box_office_regressor-preproduction",
    "box_office_regressor-ridge",
    "box_office_search",
    "make_personal_regressor",
    "make_personal_regressor-encoder",
    "make_rating_regressor",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, pytestconfig):
    checkout, saved = tmp_path_factory.mktemp("code"), tmp_path_factory.mktemp("saved")
    archive = subprocess.run(
        ["git", "archive", RELEASED],
        cwd=pytestconfig.rootpath,
        stdout=subprocess.PIPE,
        check=True,
    )
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=checkout, check=True)
    subprocess.run(
        [sys.executable, Path(__file__).with_name("write_released.py"), saved],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout), "HF_HUB_OFFLINE": "1"},
        check=True,
    )
    return saved


def read(folder, name):
    X, result = pickle.loads((folder / f"{name}.result").read_bytes())
    return skfilm.load(folder / f"{name}.joblib"), X, result


def saved_again(model, tmp_path):
    skfilm.save(model, tmp_path / "again")
    return skfilm.load(tmp_path / "again")


def test_all_others_predict_as_they_did(folder, tmp_path, subtests):
    names = {path.stem for path in folder.glob("*.joblib")} - {*REFITTED, "unfitted"}
    assert len(names) > 30
    for name in sorted(names):
        with subtests.test(name):
            model, X, result = read(folder, name)
            assert_same(output(model, X), result, 1e-4)
            assert_same(output(saved_again(model, tmp_path), X), result, 1e-4)
            assert repr(clone(model))


@pytest.mark.parametrize("name", REFITTED)
def test_systems_that_hold_their_films_are_refitted(folder, name, tmp_path):
    with pytest.warns(UserWarning, match="has been refitted"):
        model, X, result = read(folder, name)
    now = output(model, X)
    np.testing.assert_allclose(output(saved_again(model, tmp_path), X), now, rtol=1e-4)
    assert now.shape == result.shape
    if not name.endswith("paper"):  # Its two epochs learn nothing.
        assert spearmanr(now.ravel(), result.ravel()).statistic > 0.7


def test_a_refit_keeps_the_old_settings_and_films(folder):
    with pytest.warns(UserWarning, match="on the 170 films"):
        search, X, _ = read(folder, "box_office_search")
    settings = search.best_estimator_.get_params()
    assert settings["model__features__text"] == "drop"
    assert settings["model__features__history__shrinkage"] == 2.5
    assert settings["model__learner__C"] == 0.9
    assert settings["model__half_life"] == 9
    assert settings["model__prices"] is not None
    assert len(comparables(search, X[:1])) == 5
    assert (
        search.predict(X.assign(screens=1e5)) > search.predict(X.assign(screens=1))
    ).all()


def test_missing_posters_are_counted(folder):
    with pytest.warns(UserWarning, match="170 of their posters are gone"):
        read(folder, "box_office_regressor-encoders")


def test_old_models_can_be_fitted_again(folder):
    films = make_films(80)
    genres = skfilm.MultiLabelBinarizer().fit_transform(films["genres"])
    model = skfilm.load(folder / "unfitted.joblib").fit(films, films["revenue"])
    assert model.score(films, films["revenue"]) > 0.3
    model = skfilm.load(folder / "genres-vectorizer.joblib")
    assert model.fit(films, genres).score(films, genres) > 0.7
    model = skfilm.load(folder / "paper_classifier-base+rnn.joblib")
    assert model.fit(films, films["revenue"] > 2e7).predict_proba(films).shape == (
        80,
        2,
    )


@pytest.mark.parametrize("area", ["box_office", "genres", "personal"])
def test_todays_joblib_files_are_left_as_they_are(area, tmp_path):
    case = [c for c in cases_by_area()[area] if c.name == c.public_name][-1]
    X, y = case.data(tmp_path)
    model = case.make().fit(X, y)
    joblib.dump(model, tmp_path / "model")
    with warnings.catch_warnings(action="error"):
        restored = skfilm.load(tmp_path / "model")
    assert_same(output(restored, X), output(model, X), case.tolerance)
