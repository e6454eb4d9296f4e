"""Keras models in pickles, and in memory."""

import copy
import gc
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from skfilm.neural._backend import keras

_BYTES_A_WEIGHT = 12  # In float32, with Adam's two averages.
_BYTES_A_GRAPH = 2_000_000
_BYTES_BETWEEN_COLLECTIONS = 50_000_000

_uncollected_bytes = 0


class _PackedModel(NamedTuple):
    architecture: dict[str, Any]
    weights: list[np.ndarray]


class _ResumableModel(NamedTuple):
    load: Callable[..., keras.Model]
    arguments: tuple[Any, ...]


def pack(attribute: Any, *, with_optimizer: bool = False) -> Any:
    """Reduce a model to its layers and weights, a third of its size with Adam's."""
    if not isinstance(attribute, keras.Model):
        return attribute
    if with_optimizer:
        # scikeras's own pickling. Keras reads weights in a way that NumPy 2 deprecates.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return _ResumableModel(*attribute.__reduce__())
    architecture = keras.saving.serialize_keras_object(attribute)
    architecture.pop("compile_config", None)
    return _PackedModel(architecture, attribute.get_weights())


def unpack(attribute: Any) -> Any:
    """Undo ``pack``."""
    if isinstance(attribute, _ResumableModel):
        return attribute.load(*attribute.arguments)
    if not isinstance(attribute, _PackedModel):
        return attribute
    # A pickle can run any code as it is, so Keras's safe mode would protect nothing.
    # Keras empties the description that it is given.
    model = keras.saving.deserialize_keras_object(
        copy.deepcopy(attribute.architecture), safe_mode=False
    )
    model.set_weights(attribute.weights)
    return model


def free_discarded_models(new_model: keras.Model) -> None:
    """Collect garbage once enough models have been made to repay the time.

    A model is full of reference cycles. Python paces its collections by counting
    objects, and sees nothing of their weights, so a grid search would pile up dozens of
    dead models.
    """
    global _uncollected_bytes
    if _uncollected_bytes > _BYTES_BETWEEN_COLLECTIONS:
        gc.collect()
        _uncollected_bytes = 0
    _uncollected_bytes += _BYTES_A_WEIGHT * new_model.count_params() + _BYTES_A_GRAPH
