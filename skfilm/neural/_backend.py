"""TensorFlow, Keras and scikeras, imported in silence for every other module."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

__all__ = ["BaseWrapper", "keras", "tf"]

_STDERR = 2


@contextmanager
def _discard_stderr() -> Iterator[None]:
    """Silence C++ too: TensorFlow's first lines ignore its log level."""
    original = os.dup(_STDERR)
    try:
        with Path(os.devnull).open("wb") as null:
            os.dup2(null.fileno(), _STDERR)
        yield
    finally:
        os.dup2(original, _STDERR)
        os.close(original)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
with _discard_stderr():
    import keras
    import tensorflow as tf
    from scikeras.wrappers import BaseWrapper

if keras.backend.backend() != "tensorflow":
    raise ImportError(
        "skfilm's networks run on TensorFlow, but Keras is set to "
        f"{keras.backend.backend()!r}. Set the environment variable "
        "KERAS_BACKEND=tensorflow before starting Python."
    )
