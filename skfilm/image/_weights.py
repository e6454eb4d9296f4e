"""Finding a backbone's pretrained weights, without loading TensorFlow."""

import json
import os
import sys
from collections.abc import Collection
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from sklearn.utils import check_scalar

from skfilm.pretrained._architectures import SIGLIP, SIGLIP_FILES
from skfilm.pretrained._hub import ModelFiles

if TYPE_CHECKING:
    import keras

Backbone: TypeAlias = "str | os.PathLike[str] | keras.Model"

# The side of the pictures that each architecture was trained on.
KERAS_SIZES = {"vgg16": 224, "resnet50": 224, "inception_v3": 299, "dinov2": 224}
_HUB_NAMES = {
    "siglip": SIGLIP,
    "vgg16": "timm/vgg16.tv_in1k",
    "resnet50": "timm/resnet50.a1_in1k",
    "inception_v3": "timm/inception_v3.tv_in1k",
    "dinov2": "facebook/dinov2-small",
}


class Weights(NamedTuple):
    """A pretrained model on this computer."""

    architecture: str
    config: dict[str, Any]
    file: Path


def check_size(size: Any) -> None:
    """Refuse an ``image_size`` that no backbone takes."""
    if size is not None:
        check_scalar(size, "image_size", Integral, min_val=16, max_val=2048)


def is_siglip(backbone: Backbone) -> bool:
    """Tell by a folder's config, or else by the name, so that nothing is downloaded."""
    if not isinstance(backbone, str | os.PathLike):
        return False
    if backbone not in ("simple", *_HUB_NAMES):
        with suppress(OSError, ValueError):
            config = Path(backbone, "config.json").expanduser()
            return json.loads(config.read_bytes()).get("model_type") == "siglip"
    return "siglip" in os.fspath(backbone).lower()


def find_weights(backbone: Backbone, architectures: Collection[str]) -> Weights | None:
    """Return a backbone's pretrained weights, if it needs any.

    One that is none of the ``architectures`` is refused before its weights download.
    """
    keras = sys.modules.get("keras")
    if (keras and isinstance(backbone, keras.Model)) or backbone == "simple":
        return None
    is_name = isinstance(backbone, str)
    if is_name and backbone in architectures:
        backbone = _HUB_NAMES[str(backbone)]
    elif not isinstance(backbone, os.PathLike) and not (
        is_name and ("/" in backbone or Path(backbone).is_dir())
    ):
        raise ValueError(
            f"backbone={backbone!r} is not known here. Give a Keras model, a folder, a "
            f"model's name on huggingface.co, or one of {['simple', *architectures]}."
        )
    usual = SIGLIP_FILES if backbone == SIGLIP else ("config.json", "model.safetensors")
    files = ModelFiles(backbone, usual, "backbone")
    config = files.settings("config.json")
    architecture = config.get("architecture", config.get("model_type"))
    if architecture not in architectures:
        raise ValueError(
            f"The model {files.name!r} is a {architecture!r}. Give weights for one of "
            f"{list(architectures)}, or load it and pass the Keras model."
        )
    return Weights(architecture, config, files.path("model.safetensors"))
