import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from skfilm import TextCleaner


def clean(text, **parameters):
    return TextCleaner(**parameters).fit_transform([text])[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A young man and his son leave home.", "young man son leave home"),
        ("Los niños son de la ciudad, y no hay pan.", "niños ciudad pan"),
        ("警察追捕了凶手。", "警察 追捕 凶手"),
        ("他爱她", "他 爱 她"),
        ("蜘蛛侠Peter在café工作", "蜘蛛侠 peter café 工作"),
        ("ＦＢＩ ﬁles", "fbi files"),
        ("\ufeffsub\u00admarine\u00a0crew", "submarine crew"),
        (unicodedata.normalize("NFD", "Corazón"), "corazón"),
        ("The widow’s well-kept secret", "widow kept secret"),
        ("फ़िल्म कहानी", "फ़िल्म कहानी"),
        ("?!", ""),
    ],
)
def test_default_needs_no_language(text, expected):
    assert clean(text) == unicodedata.normalize("NFKC", expected)


@pytest.mark.parametrize(
    ("parameters", "text", "expected"),
    [
        ({"stop_words": False}, "The spy", "the spy"),
        ({"stop_words": ["SPY"]}, "The spy", "the"),
        ({"language": "es"}, "the son", "the"),
        ({"language": "fr"}, "Le voleur et la reine", "voleur reine"),
        ({"strip_accents": True}, "También el corazón", "corazon"),
        ({"strip_accents": True}, "мой 한국 Amélie", "мой 한국 amelie"),
        ({"min_length": 4}, "spy game 爱", "game 爱"),
        ({"keep_digits": False}, "R2D2 returns 1977", "returns"),
    ],
)
def test_options(parameters, text, expected):
    assert clean(text, **parameters) == expected


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_missing_text_is_blank(dtype):
    synopses = pd.Series(["A spy", None, np.nan, ""], dtype=dtype)
    assert TextCleaner().fit_transform(synopses).tolist() == ["spy", "", "", ""]


@given(st.text(st.characters(codec="ascii")))
def test_ascii_shortcut_changes_nothing(text):
    assert clean(text, language="en") == clean(text + " ¡", language="en")


def test_chinese_pipeline_keeps_single_characters_and_pickles():
    pipeline = make_pipeline(TextCleaner(), TfidfVectorizer(analyzer=str.split))
    expected = pipeline.fit_transform(["他爱她", "她恨他"]).toarray()
    assert set(pipeline[-1].vocabulary_) == {"他", "爱", "她", "恨"}
    loaded = pickle.loads(pickle.dumps(pipeline))
    np.testing.assert_allclose(
        loaded.transform(["他爱她", "她恨他"]).toarray(), expected
    )


def test_published_tfidf_example():
    documents = ["t1 t1 t1 t2 t3 t4", "t1 t2 t2 t3", "t2 t3", "t5 t1"]
    expected = [
        [0.817875, 0.272625, 0.272625, 0.42712, 0],
        [0.408248, 0.816497, 0.408248, 0, 0],
        [0, 0.707107, 0.707107, 0, 0],
        [0.538029, 0, 0, 0, 0.842926],
    ]
    rows = make_pipeline(TextCleaner(), TfidfVectorizer()).fit_transform(documents)
    np.testing.assert_allclose(rows.toarray(), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({"language": "klingon"}, ["a"], "language='klingon'"),
        ({"stop_words": "english"}, ["a"], "language="),
        ({}, "one string", "Wrap it in a list"),
        ({}, pd.DataFrame({"title": ["a"], "synopsis": ["b"]}), "one column"),
        ({}, [b"bytes"], "Convert it to str"),
    ],
)
def test_bad_input(parameters, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        TextCleaner(**parameters).fit(X)


def test_western_text_loads_nothing_heavy():
    script = (
        "import sys, skfilm; skfilm.Word2VecMean(); skfilm.SentenceEncoder();"
        "skfilm.TextCleaner().fit_transform(['Un ladrón', 'A thief']);"
        "assert not {'gensim', 'tensorflow', 'rjieba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
