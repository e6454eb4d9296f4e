import pickle
import shutil

import numpy as np
import pytest
import tokenizers
from huggingface_hub import hf_hub_download
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skfilm import SentenceEncoder
from skfilm.text._sentence_model import SentenceModel
from tests.text.tiny_model import write_tiny_model


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the network."""
    texts, encode = [], SentenceModel.encode
    monkeypatch.setattr(
        SentenceModel,
        "encode",
        lambda self, new: texts.extend(new) or encode(self, new),
    )
    return texts


def test_blank_text_is_zero_and_the_rest_has_unit_length(folder):
    vectors = SentenceEncoder(folder).fit_transform(["a spy", "", None, " ", "zzz"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 0, 0, 0, 1], 1e-6)


def test_long_text_is_cut_at_the_models_limit(folder):
    texts = ["spy " * 13, "spy " * 14, "spy " * 14 + "war " * 100]
    shorter, longest, cut = SentenceEncoder(folder).fit_transform(texts)
    np.testing.assert_allclose(cut, longest, atol=1e-6)
    assert not np.allclose(shorter, longest, atol=1e-4)


def test_a_vector_does_not_depend_on_its_batch(folder, tmp_path):
    texts = ["a spy", "young love", "a town at night", "war"]
    together = SentenceEncoder(folder, memory=tmp_path / "a").fit_transform(texts)
    encoder = SentenceEncoder(folder, memory=tmp_path / "b").fit(texts)
    alone = [encoder.transform([text])[0] for text in texts]
    np.testing.assert_allclose(together, alone, atol=1e-5)


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_search_encodes_each_text_once(folder, encoded, tmp_path, on_disk):
    texts = [f"{word} {n} {on_disk}" for n in range(6) for word in ("war", "love")]
    encoder = SentenceEncoder(folder, memory=tmp_path if on_disk else None)
    model = make_pipeline(encoder, LogisticRegression())
    GridSearchCV(model, {"logisticregression__tol": [1e-3, 1e-4]}, cv=3).fit(
        texts * 2, [0, 1] * 12
    )
    assert sorted(encoded) == sorted(texts)


def test_changed_weights_are_read_and_encoded_again(tmp_path):
    first, second = (
        SentenceEncoder(write_tiny_model(tmp_path, seed=seed)).fit_transform(["spy"])
        for seed in (1, 2)
    )
    assert not np.allclose(first, second, atol=0.01)


def test_a_pickle_needs_no_files(folder, tmp_path):
    encoder = SentenceEncoder(shutil.copytree(folder, tmp_path / "copy")).fit(["spy"])
    expected, saved = encoder.transform(["a spy"]), pickle.dumps(encoder)
    shutil.rmtree(tmp_path / "copy")
    loaded = pickle.loads(saved).set_params(memory=tmp_path / "empty cache")
    np.testing.assert_allclose(loaded.transform(["a spy"]), expected, atol=1e-6)


def test_pooling_follows_the_models_files(folder, tmp_path):
    mean = SentenceEncoder(folder).fit_transform(["a spy"])
    first = SentenceEncoder(write_tiny_model(tmp_path, pooling="cls_token", modules=()))
    vector = first.fit_transform(["a spy"])
    assert np.linalg.norm(vector) > 1.1
    assert not np.allclose(vector / np.linalg.norm(vector), mean, atol=0.01)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"model_type": "mpnet"}, "mpnet"),
        ({"pooling": "max_tokens"}, "max_tokens"),
        ({"modules": ["Dense"]}, "Dense"),
    ],
)
def test_other_architectures_are_refused(tmp_path, options, named):
    with pytest.raises(ValueError, match=named):
        SentenceEncoder(write_tiny_model(tmp_path, **options)).fit(["spy"])


@pytest.mark.weights
def test_minilm_equals_its_onnx_export():
    import onnxruntime

    texts = [
        "A shark terrorises a beach town.",
        "Amélie's café, 1997",
        "他爱她",
        "spy " * 400,
    ]
    export = "Xenova/all-MiniLM-L6-v2"
    session = onnxruntime.InferenceSession(hf_hub_download(export, "onnx/model.onnx"))
    tokenizer = tokenizers.Tokenizer.from_file(
        hf_hub_download(export, "tokenizer.json")
    ).compile()
    for text, vector in zip(texts, SentenceEncoder().fit_transform(texts), strict=True):
        tokens = tokenizer.encode(
            text, padding=None, truncation=tokenizers.Truncation(256)
        )
        ids = np.array([tokens.ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": ids * 0 + 1,
            "token_type_ids": ids * 0,
        }
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        np.testing.assert_allclose(vector, mean / np.linalg.norm(mean), atol=1e-5)


@pytest.mark.weights
def test_multilingual_minilm_matches_translations():
    encoder = SentenceEncoder(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )
    shark, love, *others = encoder.fit_transform(
        [
            "A shark attacks swimmers at the beach.",
            "Two students fall in love in Paris.",
            "Un tiburón ataca a los bañistas en la playa.",
            "鲨鱼在海滩袭击游泳者。",
        ]
    )
    for vector in others:
        cosines = [
            vector @ one / np.linalg.norm(vector) / np.linalg.norm(one)
            for one in (shark, love)
        ]
        assert cosines[0] > 0.8
        assert cosines[1] < 0.3
