import pickle

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

from skfilm import KerasRNNClassifier, KerasRNNRegressor
from skfilm.neural._backend import keras

SMALL = {
    "units": 8,
    "embedding_size": 8,
    "epochs": 12,
    "learning_rate": 0.03,
    "random_state": 0,
}
rng = np.random.default_rng(0)
DOG_FIRST = rng.random(120) < 0.5
FILMS = pd.DataFrame(
    {
        "budget": rng.normal(size=120),
        "plot": [
            "today " * rng.integers(4)
            + ("Dog bites man." if first else "Man bites dog.")
            for first in DOG_FIRST
        ],
    }
)


@pytest.fixture(scope="module")
def joined():
    return KerasRNNRegressor("plot", **SMALL).fit(
        FILMS, 3 * DOG_FIRST + FILMS["budget"]
    )


@pytest.fixture
def vectors():
    words = ["Wolf", "dog", "man", "bites"]
    vectors = KeyedVectors(3)
    vectors.add_vectors(words, np.eye(3)[[0, 0, 1, 2]])
    return vectors


def test_word_order_and_numbers_both_count(joined):
    assert joined.score(FILMS, 3 * DOG_FIRST + FILMS["budget"]) > 0.95


@pytest.mark.parametrize(
    "container", ["default", pytest.param("pandas", marks=pytest.mark.slow)]
)
def test_a_column_transformer_needs_no_settings(container):
    films = FILMS.assign(budget=5e7 + 1e7 * FILMS["budget"], year=1990)
    features = make_column_transformer(
        ("passthrough", ["budget"]), ("passthrough", ["plot"]), remainder="passthrough"
    )
    model = make_pipeline(features, KerasRNNRegressor(**SMALL))
    target = 3 * DOG_FIRST + FILMS["budget"]
    model.set_output(transform=container).fit(films, target)
    assert model.score(films, target) > 0.9


def test_a_text_of_weight_zero_adds_no_word():
    model = KerasRNNRegressor(units=2, bidirectional=False, epochs=1)
    model.fit(["dog", "man", "zyzzyva"], [1, 2, 3], sample_weight=[1, 1, 0])
    assert set(model.vocabulary_) == {"dog", "man"}


def test_padding_and_column_order_change_nothing(joined):
    long = pd.DataFrame({"budget": [0.0], "plot": ["dog bites " * 500]})
    together = joined.predict(pd.concat([long, FILMS])[["plot", "budget"]])
    alone = [joined.predict(FILMS.iloc[[row]])[0] for row in range(10)]
    np.testing.assert_allclose(together[1:11], alone, atol=1e-5)


def test_empty_missing_and_unknown_texts_are_alike(joined):
    predicted = joined.predict(
        pd.DataFrame({"budget": 0, "plot": ["", None, "zyzzyva!"]})
    )
    np.testing.assert_allclose(predicted, predicted[0], atol=1e-5)


@pytest.mark.parametrize(
    ("films", "message"),
    [
        (FILMS.assign(budget=np.nan), "'budget' holds NaN"),
        (FILMS.assign(budget=pd.array([None] * 120, "Int64")), "'budget' holds NaN"),
        (FILMS.assign(budget="high"), "'budget' holds values such as 'high'"),
        (FILMS[["plot"]], r"lacks the columns \['budget'\]"),
        (FILMS[["budget"]], "no column 'plot'"),
        (FILMS[:0], "0 rows"),
    ],
)
def test_bad_tables_are_named(joined, films, message):
    with pytest.raises(ValueError, match=message):
        joined.predict(films)


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({"text_column": "synopsis"}, FILMS, "Set text_column"),
        ({}, FILMS.assign(plot=1), "None of the 2 columns of X holds text"),
        ({}, FILMS.assign(title="Jaws"), "'title' holds values such as 'Jaws'"),
        ({}, [""] * 120, "Every text is empty"),
        ({"cell": "rnn"}, FILMS["plot"], "cell='rnn'"),
        ({"pooling": "sum"}, FILMS["plot"], "pooling='sum'"),
    ],
)
def test_bad_fits_are_named(parameters, X, message):
    with pytest.raises(ValueError, match=message):
        KerasRNNClassifier(**parameters).fit(X, DOG_FIRST)


def test_frozen_vectors_serve_new_words_and_need_no_file_after_fit(vectors, tmp_path):
    vectors.save_word2vec_format(path := tmp_path / "vectors.txt")
    model = KerasRNNClassifier(
        cell="lstm",
        bidirectional=False,
        pooling="last",
        vectors=path,
        word_dropout=0.05,
        **SMALL,
    )
    saved = pickle.dumps(model.fit(FILMS["plot"], np.where(DOG_FIRST, "dull", "news")))
    path.unlink()
    predicted = pickle.loads(saved).predict(["Wolf bites man", "Man bites wolf"])
    assert predicted.tolist() == ["dull", "news"]


@pytest.mark.slow
def test_training_pretrained_vectors_changes_only_the_networks_copy(vectors):
    before = vectors.vectors.copy()
    model = KerasRNNClassifier(
        vectors=vectors, freeze_vectors=False, pooling="max", **SMALL | {"epochs": 1}
    )
    assert clone(model).vectors is vectors
    model.fit(FILMS["plot"], np.c_[DOG_FIRST, ~DOG_FIRST])
    (embedding,) = (
        x for x in model.model_.layers if isinstance(x, keras.layers.Embedding)
    )
    moved = embedding.get_weights()[0][model.vocabulary_["dog"]] - vectors["dog"]
    assert 0 < np.abs(moved).max() < 0.2
    np.testing.assert_array_equal(vectors.vectors, before)


def test_vectors_of_another_language_are_refused(vectors):
    with pytest.raises(ValueError, match="none of the texts' words"):
        KerasRNNRegressor(vectors=vectors).fit(["他爱她", "perro"], [1, 2])
