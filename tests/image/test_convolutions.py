import numpy as np
import pytest

from skfilm.image._convolutions import quicken_gradients
from skfilm.neural._backend import keras, tf


@pytest.mark.parametrize(
    ("options", "is_replaced"),
    [
        ({"kernel_size": 1}, True),
        ({"kernel_size": 3, "padding": "same"}, True),
        ({"kernel_size": (1, 7), "padding": "same"}, True),
        ({"kernel_size": 2, "padding": "same"}, False),
        ({"kernel_size": 3}, False),
        ({"kernel_size": 1, "strides": 2}, False),
    ],
)
def test_outputs_and_gradients_are_tensorflows(options, is_replaced):
    maps = tf.constant(np.random.default_rng(0).normal(size=(2, 5, 6, 3)), "float32")
    layer = keras.layers.Conv2D(4, **options)
    model = keras.Sequential([keras.Input((5, 6, 3)), layer])

    def results():
        with tf.GradientTape() as tape:
            tape.watch(maps)
            outputs = tf.sin(model(maps))
        return [outputs, *tape.gradient(outputs, [maps, layer.kernel])]

    expected = results()
    quicken_gradients(model)
    assert ("convolution_op" in vars(layer)) == is_replaced
    for ours, theirs in zip(results(), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
