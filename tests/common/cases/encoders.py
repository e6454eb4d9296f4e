import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

import skfilm
from tests.common.cases import Case, films_and
from tests.text.tiny_model import write_tiny_model, write_tiny_siglip

synopses = films_and(None, ["synopsis"])


@cache
def model_folder(write=write_tiny_model):
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return str(write(Path(folder)))


def siglip_folder():
    return model_folder(write_tiny_siglip)


def encoder():
    return skfilm.SentenceEncoder(model_folder())


CASES = [
    Case("SentenceEncoder", encoder, synopses),
    Case(
        "ZeroShotGenreClassifier",
        lambda: skfilm.ZeroShotGenreClassifier(["War", "spy"], text_encoder=encoder()),
        synopses,
    ),
]
