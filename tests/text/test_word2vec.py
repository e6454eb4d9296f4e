import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from gensim import downloader
from gensim.models import KeyedVectors, Word2Vec
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skfilm import SVD, TextCleaner, Word2VecMean
from skfilm.datasets import make_films

WORDS = ["spy", "love", "war", "the", "Madrid", "爱"]
VECTORS = KeyedVectors(3)
VECTORS.add_vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 3)))


def embed(X, vectors=VECTORS):
    return Word2VecMean(vectors=vectors).fit_transform(X)


@given(st.lists(st.lists(st.sampled_from([*WORDS, "unknown"]), min_size=1), min_size=1))
def test_equals_gensim(documents):
    expected = [
        VECTORS.get_mean_vector(words, pre_normalize=False) for words in documents
    ]
    texts = [" ".join(words) for words in documents]
    for X in (documents, pd.Series(documents), texts):
        np.testing.assert_allclose(embed(X), expected, atol=1e-6)


def test_idf_weights_are_scikit_learns():
    texts = ["the spy", "the war war", "the love spy"]
    tfidf = TfidfVectorizer(norm="l1").fit(texts)
    expected = tfidf.transform(texts) @ VECTORS[tfidf.get_feature_names_out()]
    means = Word2VecMean(vectors=VECTORS, weighting="idf").fit_transform(texts)
    np.testing.assert_allclose(means, expected, atol=1e-6)


@pytest.mark.parametrize("weighting", ["uniform", "idf"])
def test_text_with_no_known_word_is_zero(weighting):
    encoder = Word2VecMean(4, weighting=weighting, random_state=0).fit(["a spy", "war"])
    means = encoder.transform(["", None, np.nan, "zzz", [], "spy"])
    assert means.any(axis=1).tolist() == [False] * 5 + [True]


@pytest.mark.parametrize("weighting", ["uniform", "idf"])
def test_fold_with_no_words_keeps_its_width(weighting):
    encoder = Word2VecMean(4, weighting=weighting).fit(["", None])
    np.testing.assert_array_equal(encoder.transform(["spy"]), np.zeros((1, 4)))


def test_raw_strings_are_split_into_words():
    encoder = Word2VecMean(4, stop_words=False).fit(["The Spy, again!", "他爱她"])
    assert set(encoder.vectors_.key_to_index) == {
        "the",
        "spy",
        "again",
        "他",
        "爱",
        "她",
    }


@pytest.mark.parametrize("algorithm", ["cbow", "skipgram"])
def test_trained_vectors_tell_genres_apart(algorithm):
    films = make_films(400)
    is_horror = ["Horror" in genres for genres in films["genres"]]
    encoder = Word2VecMean(16, algorithm=algorithm, random_state=0)
    model = make_pipeline(
        TextCleaner(), encoder, StandardScaler(), LogisticRegression()
    )
    assert (
        cross_val_score(
            model, films["synopsis"], is_horror, cv=2, scoring="roc_auc"
        ).min()
        > 0.7
    )


def test_few_synopses_give_films_that_differ():
    means = Word2VecMean(random_state=0).fit_transform(make_films(100)["synopsis"])
    np.testing.assert_allclose(np.linalg.norm(means, axis=1), 1, rtol=1e-4)
    assert (means @ means.T).mean() < 0.2


@pytest.mark.data
def test_defaults_match_tf_idf_on_600_real_synopses(data_dir):
    films = pd.read_csv(data_dir / "films.csv.gz", usecols=["synopsis", "genres"])
    films = films.dropna().sample(3600, random_state=0)
    tags = films["genres"].str.get_dummies("|")
    tags = tags[tags.sum().nlargest(5).index].to_numpy()

    def mean_auc(*steps):
        encoder = make_pipeline(*steps).fit(films["synopsis"][:600])
        train, test = np.split(encoder.transform(films["synopsis"]), [600])
        models = [LogisticRegression().fit(train, tag) for tag in tags[:600].T]
        scores = np.transpose([model.decision_function(test) for model in models])
        return roc_auc_score(tags[600:], scores)

    peer = mean_auc(TextCleaner(), TfidfVectorizer(), SVD(100, random_state=0))
    assert mean_auc(Word2VecMean(random_state=0)) > peer - 0.005 > 0.65


def test_unrefined_vectors_are_gensims_and_their_mean_is_plain():
    documents = [["the", "spy", "in", "love"], ["the", "war"], ["spy", "war"]] * 20
    settings = {"window": 5, "epochs": 10, "min_count": 1, "vector_size": 8}
    seed = np.random.RandomState(0).randint(np.iinfo(np.int32).max)
    peer = Word2Vec(documents, workers=1, seed=seed, **settings).wv
    encoder = Word2VecMean(
        refine=False, stop_words=False, learning_rate=0.025, random_state=0, **settings
    )
    np.testing.assert_allclose(
        encoder.fit_transform([" ".join(words) for words in documents]),
        [peer[words].mean(axis=0) for words in documents],
        atol=1e-6,
    )


def test_a_stop_word_counts_only_in_a_language_where_it_is_not_one():
    encoder = Word2VecMean(8, random_state=0)
    encoder.fit(["The son of a spy", "Los hermanos son ladrones", "A war"])
    np.testing.assert_array_equal(
        *encoder.transform(["Los hermanos son de la", "hermanos"])
    )
    assert encoder.transform(["The son of the"]).any()


def test_a_text_past_10_000_words_is_learnt_to_its_end():
    script = [f"word{n % 3000}" for n in range(12_000)]
    script += [f"ending{n}" for n in range(200)] * 3
    encoder = Word2VecMean(8, refine=False, epochs=3, random_state=0).fit([script, []])
    # An untrained vector's components are below 1 / 8.
    assert abs(encoder.vectors_[script[-200:]]).max(axis=1).min() > 1 / 8


def test_vectors_that_match_no_word_are_refused():
    concepts = KeyedVectors(2)
    concepts.add_vectors(["/c/en/shark"], [[1, 2]])
    encoder = Word2VecMean(vectors=concepts).fit(["", None])  # Nothing to match.
    with pytest.raises(ValueError, match=r"such as \['shark'\].*'/c/en/shark'"):
        encoder.fit(["Shark!"])
    with pytest.raises(NotFittedError):
        encoder.transform(["Shark!"])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("word2vec.txt", {}),
        ("word2vec.bin", {"binary": True}),
        ("word2vec.bin.gz", {"binary": True}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_file_is_read_once_and_not_needed_afterwards(tmp_path, name, options):
    path = tmp_path / name
    VECTORS.save_word2vec_format(path, **options)
    encoder = Word2VecMean(vectors=path).fit(["spy"])
    assert Word2VecMean(vectors=str(path)).fit(["war"]).vectors_ is encoder.vectors_
    saved = pickle.dumps(encoder)
    path.unlink()
    np.testing.assert_allclose(pickle.loads(saved).transform(WORDS), VECTORS.vectors)


def test_changed_file_is_read_again(tmp_path):
    path = tmp_path / "glove.txt.gz"
    for line, expected in [(b"spy 1 2\n", [[1, 2]]), (b"spy 3 4 5\n", [[3, 4, 5]])]:
        path.write_bytes(gzip.compress(line))
        assert embed(["spy"], path).tolist() == expected


def test_clones_share_the_vectors():
    twin = clone(make_pipeline(Word2VecMean(vectors=VECTORS, weighting="idf")))[0]
    assert twin.vectors is VECTORS
    assert twin.weighting == "idf"


def test_gensim_data_name_is_fetched_once(monkeypatch):
    # The real download needs the network.
    sets = {"some-vectors-3": VECTORS, "some-corpus": [["spy"]]}
    monkeypatch.setattr(downloader, "load", sets.pop)
    for _ in range(2):
        np.testing.assert_allclose(embed(["spy"], "some-vectors-3")[0], VECTORS["spy"])
    with pytest.raises(ValueError, match="is a corpus"):
        embed(["spy"], "some-corpus")


@pytest.mark.parametrize(
    "content", [b"", b"title,year\nUp,2009\n", b"5 2\nspy 1 2\n", b"\x80\x04"]
)
def test_unreadable_file_is_named(tmp_path, content):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(ValueError, match=r"vectors\.txt"):
        embed(["spy"], tmp_path / "vectors.txt")


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"vectors": "absent.txt"}, "not a file"),
        ({"vectors": {"spy": [1]}}, "KeyedVectors"),
        ({"weighting": "tfidf"}, "weighting='tfidf'"),
        ({"algorithm": "sg"}, "algorithm='sg'"),
        ({"window": 0}, "window"),
        ({"epochs": "many"}, "epochs"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"min_count": 2}, "min_count=2 times"),
    ],
)
def test_bad_parameters(parameters, message):
    with pytest.raises((ValueError, TypeError, FileNotFoundError), match=message):
        Word2VecMean(**parameters).fit(["spy"])
