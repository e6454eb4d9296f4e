"""Pulling a network's output towards the base rate, as far as held-out rows ask."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from skfilm.neural._backend import keras

_FACTORS = np.linspace(0, 1, 101)


def shrink_output(
    layer: keras.layers.Dense,
    base: np.ndarray,
    scores: np.ndarray,
    log_likelihood: Callable[[np.ndarray], float],
) -> None:
    """Scale the last layer's distance from ``base``, by a factor from 0 to 1.

    ``scores`` is that layer's output for the held-out rows, before its activation. Even
    at its best epoch, a network on few rows or a faint signal is often too sure. The
    factor is the posterior mean under a flat prior: the likeliest one would swing
    between 0 and 1 on a few dozen rows.
    """
    chances = softmax([log_likelihood(base + f * (scores - base)) for f in _FACTORS])
    factor = chances @ _FACTORS
    kernel, bias = layer.get_weights()
    layer.set_weights([factor * kernel, base + factor * (bias - base)])
