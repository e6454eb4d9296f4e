import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import sklearn
from skimage import data
from sklearn.datasets import load_sample_image
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from skfilm import (
    FewShotClassifier,
    ImageEmbedder,
    SentenceEncoder,
    load_emotion_classifier,
    make_emotion_classifier,
    make_genre_classifier,
)
from skfilm.datasets import make_films, make_pictures
from skfilm.pretrained import _vector_cache
from tests.text.tiny_model import write_tiny_siglip

PICTURES = make_pictures(24, size=16)[0]
LABELS = ["love", "war", "spy"] * 8


@pytest.fixture
def siglip(tmp_path):
    return write_tiny_siglip(tmp_path / "model")


def test_the_default_can_be_rebuilt_from_public_steps(siglip):
    default = make_emotion_classifier(backbone=siglip).fit(PICTURES, LABELS)
    prompts = {
        name: default.get_params()[f"model__{name}"]
        for name in ("templates", "descriptions")
    }
    by_hand = make_pipeline(
        ImageEmbedder(siglip), FewShotClassifier(SentenceEncoder(siglip), **prompts)
    ).fit(PICTURES, LABELS)
    assert default["model"].name_weight_ != 0
    np.testing.assert_allclose(
        by_hand.predict_proba(PICTURES), default.predict_proba(PICTURES), atol=1e-3
    )


def test_a_search_may_change_the_backbone(siglip):
    grid = {"features__backbone": [siglip, "simple"], "features__image_size": [16]}
    search = GridSearchCV(
        make_emotion_classifier(backbone=siglip), grid, cv=2, error_score="raise"
    )
    search.fit(*make_pictures(48, size=16))
    assert search.cv_results_["mean_test_score"].min() > 2 / 8


def test_a_ready_classifier_is_saved_whole(siglip):
    assert len(load_emotion_classifier(backbone=siglip).classes_) == 8
    model = load_emotion_classifier(["war", "love"], backbone=siglip)
    assert model.classes_.tolist() == ["love", "war"]
    expected, saved = model.predict_proba(PICTURES), pickle.dumps(model)
    shutil.rmtree(siglip)
    _vector_cache._in_process.clear()
    with sklearn.config_context(transform_output="pandas"):
        chances = pickle.loads(saved).predict_proba(PICTURES)
    np.testing.assert_array_equal(chances, expected)


def test_a_ready_classifier_needs_a_backbone_that_reads():
    with pytest.raises(ValueError, match="'dinov2' can't read labels"):
        load_emotion_classifier(backbone="dinov2")


@pytest.mark.slow
def test_the_default_loads_neither_tensorflow_nor_pytorch(siglip):
    script = """
import sys, skfilm
pictures, emotions = skfilm.datasets.make_pictures(16)
skfilm.make_emotion_classifier(backbone=sys.argv[1]).fit(pictures, emotions)
skfilm.load_genre_classifier(model=sys.argv[1]).predict(["a spy"])
assert not {"tensorflow", "keras", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, siglip], check=True)


@pytest.mark.weights
def test_siglip_knows_real_photos():
    photos = {"cat": data.chelsea(), "coffee": data.coffee(), "rocket": data.rocket()}
    model = load_emotion_classifier(list(photos))
    assert model.predict_proba(list(photos.values())).diagonal().min() > 0.9
    temple = load_sample_image("china.jpg")
    assert load_emotion_classifier().predict([temple]).tolist() == ["awe"]


def test_a_keras_backbone_learns_and_can_be_scored_by_top_k():
    pictures, emotions = make_pictures(96, size=32)
    model = make_emotion_classifier(backbone="simple")
    scores = cross_val_score(model, pictures, emotions, cv=2, scoring="top_k_accuracy")
    assert scores.mean() > 0.8


def test_an_unknown_recipe():
    with pytest.raises(ValueError, match="recipe='best'"):
        make_emotion_classifier("best")


def test_a_film_system_learns_from_posters(tmp_path):
    films = make_films(80)[["synopsis"]]
    pictures, emotions = make_pictures(80, size=32)
    films["poster"] = [str(tmp_path / f"{row}.png") for row in range(80)]
    for picture, path in zip(pictures, films["poster"], strict=True):
        picture.save(path)
    films.loc[films.index[:2], "poster"] = ["", None]
    reddish = np.isin(emotions, ["angry", "blush", "joy"])
    genres = np.column_stack([reddish, ~reddish]).astype(int)

    model = make_genre_classifier(poster_encoder=ImageEmbedder("simple"))
    assert model.fit(films[:56], genres[:56]).score(films[56:], genres[56:]) > 0.8
