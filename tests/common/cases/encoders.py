import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

import skfilm
from tests.common.cases import Case, films_and
from tests.text.tiny_model import write_tiny_model

synopses = films_and(None, ["synopsis"])


@cache
def model_folder():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return str(write_tiny_model(Path(folder)))


CASES = [
    Case(
        "SentenceEncoder",
        lambda: skfilm.SentenceEncoder(model_folder()),
        synopses,
        1e-5,
    ),
]
