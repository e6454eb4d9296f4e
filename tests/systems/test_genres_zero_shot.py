import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from skfilm import ZeroShotGenreClassifier, load_genre_classifier
from tests.text.tiny_model import write_tiny_model

SYNOPSES = ["Zombies attack a haunted cabin.", "A boxer trains for the championship."]


def by_words(labels=None):
    words = HashingVectorizer(stop_words="english", n_features=2**12)
    return ZeroShotGenreClassifier(labels, text_encoder=words).fit()


def test_columns_follow_the_order_of_the_labels():
    model = by_words(["Sport", "Horror", "Western"])
    assert model.predict(SYNOPSES).tolist() == [[0, 1, 0], [1, 0, 0]]
    assert model.score(SYNOPSES, [[0, 1, 0], [1, 0, 1]]) == pytest.approx(0.8)


def test_a_known_genre_in_any_spelling_is_the_same_genre():
    ours = by_words()
    names = {"science fiction": "Sci-Fi", "ACCION": "Action", "纪录片": "Documentary"}
    names |= {"Horror movies": "Horror", "Terror": "Horror"}
    expected = pd.DataFrame(ours.predict_proba(SYNOPSES), columns=ours.classes_)
    np.testing.assert_allclose(
        by_words(list(names)).predict_proba(SYNOPSES), expected[list(names.values())]
    )


def test_labels_of_ones_own():
    model = by_words({"zombies": None, "A": "A boxer fights", "Drama": "haunted"})
    assert model.predict(SYNOPSES)[:, :2].tolist() == [[1, 0], [0, 1]]
    assert model.shares_.tolist() == [0.07, 0.07, 0.56]
    assert by_words(["zombies"]).predict(SYNOPSES).tolist() == [[1], [0]]


def test_a_blank_synopsis_gets_the_usual_shares_and_brackets_are_skipped():
    model = by_words()
    blank, plain, credited = model.predict_proba(
        [None, "A boxer trains.", "A boxer (Ann Western) trains."]
    )
    np.testing.assert_array_equal(blank, model.shares_)
    np.testing.assert_array_equal(plain, credited)


def test_a_table_is_read_by_its_synopsis_column(tmp_path):
    model = load_genre_classifier(model=write_tiny_model(tmp_path))
    films = pd.DataFrame({"title": ["war", "love"], "synopsis": ["a spy", "a town"]})
    np.testing.assert_array_equal(
        model.predict_proba(films), model.predict_proba(films["synopsis"].tolist())
    )
    with pytest.raises(ValueError, match="no 'synopsis' column"):
        model.predict(films.rename(columns={"synopsis": "plot"}))


@pytest.mark.weights
def test_english_spanish_and_chinese():
    synopses = {
        "Horror": "A demon possesses a girl and terrorises her family at night.",
        "Sci-Fi": "Unos astronautas descubren una nave extraterrestre en Marte.",
        "War": "二战期间，一队士兵深入敌后执行任务。",
    }
    model = load_genre_classifier()
    tags = pd.DataFrame(
        model.predict(synopses.values()), list(synopses), model.classes_
    )
    np.testing.assert_array_equal(tags[list(synopses)], np.eye(3))
    own = load_genre_classifier(["demons", "viajes espaciales", "军人"])
    assert own.predict_proba(synopses.values()).argmax(axis=1).tolist() == [0, 1, 2]
    assert own.predict(synopses.values()).diagonal().all()
