import numpy as np
import pytest

from skfilm.image._blocks import for_any_size, split_frozen
from skfilm.neural._backend import keras

PIXELS = np.random.default_rng(0).uniform(0, 255, (2, 12, 16, 3)).astype("float32")


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    ("share", "n_frozen"), [(0, 0), (0.1, 1), (0.25, 6), (0.45, 6), (0.5, 10), (1, 14)]
)
def test_whole_blocks_are_frozen_and_the_parts_add_up(
    residual, nested, share, n_frozen
):
    network = residual
    if nested:
        network = keras.Sequential([keras.Input((12, 16, 3)), residual])
    frozen, features = split_frozen(network, share)

    weighted = [layer for layer in residual.layers if layer.weights]
    assert [not layer.trainable for layer in weighted] == [
        i < n_frozen for i in range(14)
    ]
    assert sum(bool(layer.weights) for layer in frozen.layers) == n_frozen
    rest = keras.Model(frozen.output, keras.layers.Identity()(features))
    np.testing.assert_allclose(rest(frozen(PIXELS)), residual(PIXELS), atol=1e-5)


def test_only_a_network_that_keeps_its_maps_size_takes_crops(residual):
    flexible = for_any_size(residual)
    assert flexible(PIXELS[:, :5, :7]).shape == (2, 5, 7, 4)
    np.testing.assert_allclose(flexible(PIXELS), residual(PIXELS), atol=1e-5)
    pooled = keras.Model(residual.input, keras.layers.MaxPooling2D()(residual.output))
    assert for_any_size(pooled) is pooled


def test_pooling_joins_the_frozen_part_and_dropout_does_not():
    layers = keras.layers
    network = keras.Sequential(
        [
            keras.Input((8, 8, 3)),
            layers.Conv2D(2, 1),
            layers.MaxPooling2D(),
            layers.Dropout(0.5),
            layers.Conv2D(2, 1),
        ]
    )
    frozen, _ = split_frozen(network, 0.5)
    assert isinstance(frozen.layers[-1], layers.MaxPooling2D)
