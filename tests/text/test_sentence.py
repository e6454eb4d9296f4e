import json
import pickle
import shutil

import numpy as np
import onnx
import pytest
import tokenizers
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from skfilm import SentenceEncoder
from skfilm.pretrained import _vector_cache
from skfilm.pretrained._architectures import bert
from skfilm.text._sentence_model import SentenceModel
from tests.text.tiny_model import write_json, write_tiny_model, write_tiny_siglip

TEXTS = ["a spy", "young love", "a town at night", "war"]


@pytest.fixture(autouse=True)
def remembered(monkeypatch):
    monkeypatch.setattr(_vector_cache, "_in_process", _vector_cache._Latest())
    return _vector_cache._in_process


def exact(folder, texts=TEXTS):
    return SentenceEncoder(folder, precision="float32").fit_transform(texts)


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
        lambda self, text: texts.append(text) or encode(self, text),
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


def test_a_vector_depends_on_neither_its_batch_nor_the_threads(
    folder, remembered, monkeypatch
):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    encoder = SentenceEncoder(folder).fit(TEXTS)
    together = encoder.transform(TEXTS)
    remembered.clear()
    np.testing.assert_array_equal(together, [encoder.transform([t])[0] for t in TEXTS])


def test_int8_is_near_float32_and_is_remembered_apart(folder, tmp_path):
    quick, exact = (
        SentenceEncoder(folder, precision=name, memory=tmp_path).fit_transform(TEXTS)
        for name in ("int8", "float32")
    )
    assert 1e-4 < np.abs(quick - exact).max() < 0.05
    with pytest.raises(ValueError, match="precision='half'"):
        SentenceEncoder(folder, precision="half").fit(TEXTS)


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_search_encodes_each_text_once(folder, encoded, tmp_path, on_disk):
    texts = [f"{word} {n} {on_disk}" for n in range(6) for word in ("war", "love")]
    encoder = SentenceEncoder(folder, memory=tmp_path if on_disk else None)
    model = make_pipeline(encoder, LogisticRegression())
    GridSearchCV(model, {"logisticregression__tol": [1e-3, 1e-4]}, cv=3).fit(
        texts * 2, [0, 1] * 12
    )
    assert sorted(text for text in encoded if text != "a") == sorted(texts)


def test_changed_weights_are_read_and_encoded_again(tmp_path):
    first, second = (
        SentenceEncoder(write_tiny_model(tmp_path, seed=seed)).fit_transform(["spy"])
        for seed in (1, 2)
    )
    assert not np.allclose(first, second, atol=0.01)


def test_a_pickle_needs_no_files(folder, tmp_path, remembered):
    encoder = SentenceEncoder(shutil.copytree(folder, tmp_path / "copy")).fit(["spy"])
    expected, saved = encoder.transform(["a spy"]), pickle.dumps(encoder)
    shutil.rmtree(tmp_path / "copy")
    remembered.clear()
    loaded = pickle.loads(saved)
    np.testing.assert_allclose(loaded.transform(["a spy"]), expected, atol=1e-6)


def test_pooling_follows_the_models_files(folder, tmp_path):
    mean = SentenceEncoder(folder).fit_transform(["a spy"])
    first = SentenceEncoder(write_tiny_model(tmp_path, pooling="cls_token", modules=()))
    vector = first.fit_transform(["a spy"])
    assert np.linalg.norm(vector) > 1.1
    assert not np.allclose(vector / np.linalg.norm(vector), mean, atol=0.01)


def test_the_layout_of_sentence_transformers_5_4(tmp_path):
    earlier = write_tiny_model(tmp_path / "earlier", pooling="cls_token")
    later = write_json(
        write_tiny_model(tmp_path / "later"),
        {
            "1_Pooling/config.json": {"pooling_mode": "cls"},
            "sentence_bert_config.json": {"transformer_task": "feature-extraction"},
            "tokenizer_config.json": {"model_max_length": 16},
            "config_sentence_transformers.json": {
                "prompts": {"query": "love ", "document": "war "},
                "default_prompt_name": "document",
            },
        },
    )
    texts = ["a spy", "night " * 40]
    prompted = [f"war {text}" for text in texts]
    np.testing.assert_allclose(exact(later, texts), exact(earlier, prompted), atol=1e-6)


def test_a_prompt_can_stay_out_of_the_mean_and_a_vector_be_cut(tmp_path):
    files = {
        "1_Pooling/config.json": {"pooling_mode": "mean", "include_prompt": False},
        "sentence_bert_config.json": {"do_lower_case": True},
        "config_sentence_transformers.json": {
            "prompts": {"query": "love war "},
            "default_prompt_name": "query",
            "truncate_dim": 3,
        },
    }
    folder = write_json(write_tiny_model(tmp_path, modules=()), files)
    encoder = SentenceEncoder(folder).fit(TEXTS)
    tokens = encoder.model_.network.run(input_ids=np.array([1, 5, 6, 4, 2]))
    expected = tokens[3:, :3].mean(axis=0)
    np.testing.assert_allclose(encoder.transform(["SPY"])[0], expected, atol=1e-6)


def test_the_names_of_early_bert_weights(folder, tmp_path):
    file = write_tiny_model(tmp_path) / "model.safetensors"
    weights = load_file(file)
    for usual, early in [("Norm.weight", "Norm.gamma"), ("Norm.bias", "Norm.beta")]:
        weights = {name.replace(usual, early): v for name, v in weights.items()}
    save_file({f"bert.{name}": values for name, values in weights.items()}, file)
    np.testing.assert_allclose(exact(tmp_path), exact(folder), atol=1e-6)


def test_another_architecture_runs_from_its_export(folder, tmp_path):
    config = json.loads((folder / "config.json").read_text())
    weights = write_tiny_model(tmp_path, model_type="mpnet") / "model.safetensors"
    (tmp_path / "onnx").mkdir()
    onnx.save(bert(config, load_file(weights)), tmp_path / "onnx/model.onnx")
    weights.unlink()
    np.testing.assert_allclose(exact(tmp_path), exact(folder), atol=1e-6)


def test_siglips_text_tower_ignores_case_and_punctuation(tmp_path):
    spy, loud, love = exact(write_tiny_siglip(tmp_path), ["a spy", "A <SPY>", "love"])
    np.testing.assert_array_equal(spy, loud)
    assert not np.allclose(spy, love, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"model_type": "mpnet"}, "mpnet"),
        ({"pooling": "max_tokens"}, "max_tokens"),
        ({"modules": ["Dense"]}, "Dense"),
        ({"num_hidden_layers": 2}, "lack 'encoder.layer.1"),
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
    ours = exact(SentenceEncoder().model, texts)
    for text, vector in zip(texts, ours, strict=True):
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
    for model in (SentenceEncoder().model, export):
        quick = normalize(SentenceEncoder(model).fit_transform(texts[:3]))
        assert (quick * ours[:3]).sum(axis=1).min() > 0.985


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
