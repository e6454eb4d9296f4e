from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import FunctionTransformer

from skfilm import FilmFeatures, MultiLabelBinarizer, Word2VecMean


class FileSizes(TransformerMixin, BaseEstimator):
    """Reads files, as an image encoder does, and counts its calls."""

    n_calls = 0

    def fit(self, X, y=None):
        self.is_fitted_ = True
        return self

    def transform(self, X):
        FileSizes.n_calls += 1
        return np.array([[len(Path(path).read_bytes())] for path in X])


@pytest.fixture
def films(tmp_path):
    FileSizes.n_calls = 0
    (tmp_path / "poster.png").write_text("ab")
    return pd.DataFrame({"poster": [str(tmp_path / "poster.png")] * 30})


def sizes(memory, films):
    features = FilmFeatures([("sizes", FileSizes(), "poster")], memory=memory)
    return features.fit_transform(films)[0, 0], features.transform(films[:25])[0, 0]


def test_training_and_test_rows_are_each_computed_once(films, tmp_path):
    assert [sizes(tmp_path / "cache", films) for _ in range(3)] == [(2, 2)] * 3
    assert FileSizes.n_calls == 2


def test_a_replaced_poster_is_read_again(films, tmp_path):
    sizes(tmp_path / "cache", films)
    (tmp_path / "poster.png").write_text("abc")
    assert sizes(tmp_path / "cache", films) == (3, 3)


def test_replaced_word_vectors_are_read_again(tmp_path):
    path, films = tmp_path / "vectors.txt", pd.DataFrame({"synopsis": ["shark"]})
    branch = ("text", Word2VecMean(vectors=str(path)), "synopsis")
    for vector in ([1.0, 2.0], [30.0, 4.0]):
        path.write_text("shark {} {}\n".format(*vector))
        features = FilmFeatures([branch], memory=tmp_path / "cache")
        assert features.fit_transform(films).tolist() == [vector]


def test_a_damaged_cache_is_done_without(films, tmp_path):
    sizes(tmp_path / "cache", films)
    for damage in (b"\x80\x04nonsense", b"\xff\xfe", b""):
        for path in (tmp_path / "cache").rglob("*.*"):
            if path.is_file():
                path.write_bytes(damage)
        assert sizes(tmp_path / "cache", films) == (2, 2)


def test_a_cache_that_cannot_be_written_is_done_without(films, tmp_path):
    assert sizes(tmp_path / "poster.png" / "cache", films) == (2, 2)


def test_a_step_that_cannot_be_pickled_is_not_cached(films, tmp_path):
    for value in (1, 2):
        step = FunctionTransformer(lambda X, value=value: np.full((len(X), 1), value))
        features = FilmFeatures([("own", step, "poster")], memory=tmp_path / "cache")
        assert features.fit_transform(films)[0, 0] == value


def test_the_works_own_error_is_raised_once(films, tmp_path):
    (tmp_path / "poster.png").unlink()
    with pytest.raises(FileNotFoundError, match=r"poster\.png"):
        sizes(tmp_path / "cache", films)
    assert FileSizes.n_calls == 1


def test_a_users_vectorizer_works_under_set_output():
    films = pd.DataFrame({"synopsis": ["shark", "ghost"]}, index=[7, 3])
    features = FilmFeatures([("words", TfidfVectorizer(), "synopsis")])
    frame = features.set_output(transform="pandas").fit_transform(films)
    assert frame.loc[7].to_dict() == {"words__ghost": 0, "words__shark": 1}


def test_a_separator_is_not_taken_for_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    branch = ("labels", MultiLabelBinarizer(separator="."), "genres")
    for _ in range(2):
        features = FilmFeatures([branch], memory="cache")
        features.fit(pd.DataFrame({"genres": ["Drama.War"]}))
    assert len(list(tmp_path.rglob("output.pkl"))) == 1
