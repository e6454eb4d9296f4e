import json
import os
import shutil
import subprocess
import sys

import joblib
import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageOps
from safetensors.numpy import load_file
from scipy.special import softmax
from skimage import data
from sklearn.datasets import load_sample_image
from sklearn.metrics.pairwise import cosine_similarity

from skfilm import ImageEmbedder, ImageFineTuner
from skfilm.image._backbones import build_backbone
from skfilm.image._views import plain_views
from skfilm.image._weights import find_weights
from skfilm.neural._backend import keras

# ImageNet's bell cote, castle, church, monastery, mosque, palace and stupa.
BUILDINGS = [442, 483, 497, 663, 668, 698, 832]
ESPRESSO = 967
SAMPLES = [load_sample_image("china.jpg"), data.coffee()]


def test_other_architectures_and_inputs_are_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "vit"}))
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(ValueError, match="is a 'vit'"):
        build_backbone(tmp_path, None, seed=0)
    with pytest.raises(ValueError, match="backbone='siglip'"):
        build_backbone("siglip", None, seed=0)
    grey = keras.Sequential([keras.Input((8, 8, 1)), keras.layers.Flatten()])
    with pytest.raises(ValueError, match=r"shape \(None, 8, 8, 1\)"):
        build_backbone(grey, None, seed=0)


def imagenet_chances(name):
    weights = load_file(find_weights(name, [name]).file)
    network = build_backbone(name, None, seed=0)
    pixels = np.stack(
        [plain_views(each, network.input_shape[1:3])[0] for each in SAMPLES]
    )
    if name != "vgg16":
        return softmax(
            network(pixels).numpy() @ weights["fc.weight"].T + weights["fc.bias"],
            axis=1,
        )
    maps = keras.Model(network.input, network.layers[-1].input)(pixels).numpy()
    features = maps.transpose(0, 3, 1, 2).reshape(len(pixels), -1)
    for layer in ("pre_logits.fc1", "pre_logits.fc2", "head.fc"):
        kernel, bias = weights[f"{layer}.weight"], weights[f"{layer}.bias"]
        features = np.maximum(features, 0) @ kernel.reshape(len(bias), -1).T + bias
    return softmax(features, axis=1)


@pytest.mark.weights
@pytest.mark.parametrize("name", ["vgg16", "resnet50", "inception_v3"])
def test_with_its_imagenet_head_a_backbone_knows_the_samples(name):
    china, coffee = imagenet_chances(name)
    assert china[BUILDINGS].sum() > 0.6
    assert china.argmax() in BUILDINGS
    assert coffee.argmax() == ESPRESSO


@pytest.mark.weights
def test_dinov2_matches_altered_crops_to_their_source():
    photos = [*SAMPLES, data.astronaut(), data.chelsea(), data.rocket()]
    sources = list(map(Image.fromarray, photos))
    altered = [
        ImageEnhance.Brightness(
            ImageOps.mirror(ImageOps.crop(source, 50)).convert("L")
        ).enhance(0.7)
        for source in sources
    ]
    embedder = ImageEmbedder("dinov2").fit(sources)
    likeness = cosine_similarity(
        embedder.transform(altered), embedder.transform(sources)
    )
    assert likeness.diagonal().min() > 0.7
    assert likeness[~np.eye(len(sources), dtype=bool)].max() < 0.3


@pytest.mark.weights
def test_fitted_models_need_neither_the_weights_folder_nor_the_hub(tmp_path):
    weights = find_weights("dinov2", ["dinov2"])
    folder = shutil.copytree(weights.file.parent, tmp_path / "dinov2")
    settings = {"epochs": 1, "image_size": 84, "random_state": 0}
    tuners = [
        ImageFineTuner(backbone, **settings).fit(SAMPLES, [0, 1])
        for backbone in (folder, "vgg16", "resnet50", "inception_v3")
    ]
    embedder = ImageEmbedder(folder, image_size=84, style_blocks=2).fit(SAMPLES)
    methods = [embedder.transform, *(tuner.predict_proba for tuner in tuners)]
    saved = tmp_path / "saved.joblib"
    joblib.dump((methods, SAMPLES), saved)
    shutil.rmtree(folder)

    script = (
        "import sys, joblib; methods, pictures = joblib.load(sys.argv[1]); "
        "joblib.dump([method(pictures) for method in methods], sys.argv[1])"
    )
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    subprocess.run(
        [sys.executable, "-c", script, saved], env=os.environ | offline, check=True
    )
    for method, result in zip(methods, joblib.load(saved), strict=True):
        np.testing.assert_allclose(result, method(SAMPLES), atol=1e-4)
