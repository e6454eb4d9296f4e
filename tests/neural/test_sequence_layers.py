import numpy as np
import pytest

from skfilm.neural._backend import keras, tf
from skfilm.neural._sequence_layers import POOLINGS, Pooling, Recurrence

LENGTHS = np.array([5, 2, 0], dtype=np.int32)


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_states_equal_those_of_keras_on_the_unpadded_text(cell):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(3, 5, 4)).astype(np.float32)
    ours = Recurrence(cell, units=3, directions=2, seed=0)
    ours.build(vectors.shape)
    ours.set_weights([rng.normal(size=weight.shape) for weight in ours.weights])
    states = ours(vectors, LENGTHS).numpy()

    for direction in (0, 1):
        kernel, recurrent, bias = (weight[direction] for weight in ours.get_weights())
        bias = (
            np.r_[bias, 0 * bias]
            if cell == "gru"
            else bias[0] + np.repeat([0, 1, 0, 0], 3)
        )
        theirs = getattr(keras.layers, cell.upper())(
            3, return_sequences=True, go_backwards=bool(direction)
        )
        theirs.build(vectors.shape)
        theirs.set_weights([kernel, recurrent, bias])
        for row, length in enumerate(LENGTHS[:2]):
            expected = theirs(vectors[row : row + 1, :length]).numpy()[0]
            np.testing.assert_allclose(
                states[row, :length, direction], expected, atol=1e-5
            )


@pytest.mark.parametrize("method", POOLINGS)
def test_pooling_sees_only_real_words_and_gives_zeros_without_any(method):
    states = np.random.default_rng(0).normal(size=(3, 5, 1, 4)).astype(np.float32)
    layer = Pooling(method, seed=0)
    with tf.GradientTape() as tape:
        tape.watch(watched := tf.constant(states))
        pooled = layer(watched, LENGTHS)
    real = states[1, :2, 0]
    if method == "attention":
        shares = np.exp(real @ layer.query.numpy()[0])
        expected = shares @ real / shares.sum()
    else:
        expected = {"last": real[-1], "mean": real.mean(0), "max": real.max(0)}[method]
    np.testing.assert_allclose(pooled.numpy()[1], expected, atol=1e-6)
    assert not pooled.numpy()[2].any()
    gradient = tf.convert_to_tensor(tape.gradient(pooled, watched)).numpy()
    assert not gradient[1:, 2:].any()
