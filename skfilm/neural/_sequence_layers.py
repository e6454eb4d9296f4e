"""Layers over word sequences, which are padded on the right with the number 0."""

from typing import Any

from skfilm.neural._backend import keras, tf

CELLS = {"gru": 3, "lstm": 4}  # How many gates each has.
POOLINGS = ("last", "mean", "max", "attention")
_NEVER = (
    -1e9
)  # Below any state or score, and finite so that a text with no words gives no NaN.


@keras.saving.register_keras_serializable("skfilm")
class TrimPadding(keras.layers.Layer):
    """Cut a batch to its longest text, and return it with each text's length."""

    def call(self, words: Any) -> tuple[Any, Any]:
        lengths = tf.math.count_nonzero(words, axis=1, dtype=tf.int32)
        return words[:, : tf.maximum(tf.reduce_max(lengths), 1)], lengths

    def compute_output_spec(self, words: Any) -> tuple[Any, Any]:
        return keras.KerasTensor((None, None), "int32"), keras.KerasTensor(
            (None,), "int32"
        )


@keras.saving.register_keras_serializable("skfilm")
class Recurrence(keras.layers.Layer):
    """A GRU or LSTM in one or both directions, arranged for speed on a CPU.

    The loop over time holds only what must be there. Inputs are projected before it, in
    one product. Both directions go through it together. It applies no mask, because
    padding comes last in either direction, and so can't reach the state at a real word.

    The states come back as (batch, time, direction, units), each direction in the order
    in which it read the words.
    """

    def __init__(
        self, cell: str, units: int, directions: int, seed: int, **options: Any
    ) -> None:
        super().__init__(**options)
        self.cell, self.units, self.directions, self.seed = (
            cell,
            units,
            directions,
            seed,
        )

    def build(self, vectors_shape: tuple[int, ...]) -> None:
        width = CELLS[self.cell] * self.units

        def for_each_direction(initializer: Any, n_inputs: int, seed: int) -> Any:
            matrices = [
                initializer(seed=seed + d)((n_inputs, width))
                for d in range(self.directions)
            ]
            return self.add_weight(
                shape=(self.directions, n_inputs, width),
                initializer=lambda *_, **__: tf.stack(matrices),
            )

        self.kernel = for_each_direction(
            keras.initializers.GlorotUniform, vectors_shape[-1], self.seed
        )
        self.recurrent_kernel = for_each_direction(
            keras.initializers.Orthogonal, self.units, self.seed + 2
        )
        self.bias = self.add_weight(
            shape=(self.directions, 1, width), initializer="zeros"
        )

    def call(self, vectors: Any, lengths: Any) -> Any:
        readings = [vectors]
        if self.directions == 2:
            readings.append(tf.reverse_sequence(vectors, lengths, seq_axis=1))
        batch, steps = tf.shape(vectors)[0], tf.shape(vectors)[1]
        flat = tf.reshape(tf.stack(readings), (self.directions, -1, vectors.shape[-1]))
        gates = tf.matmul(flat, self.kernel) + self.bias
        gates = tf.reshape(gates, (self.directions, batch, steps, gates.shape[-1]))
        kernel = tf.convert_to_tensor(self.recurrent_kernel)

        def gru(state: Any, from_input: Any) -> Any:
            update, reset, candidate = tf.split(from_input, 3, axis=-1)
            by_update, by_reset, by_candidate = tf.split(
                tf.matmul(state, kernel), 3, axis=-1
            )
            candidate = tf.tanh(candidate + tf.sigmoid(reset + by_reset) * by_candidate)
            return candidate + tf.sigmoid(update + by_update) * (state - candidate)

        def lstm(states: Any, from_input: Any) -> Any:
            state, memory = states
            enter, keep, candidate, show = tf.split(
                from_input + tf.matmul(state, kernel), 4, axis=-1
            )
            # The 1 makes a new network keep its memory, as Keras's unit_forget_bias
            # does.
            memory = tf.sigmoid(keep + 1) * memory + tf.sigmoid(enter) * tf.tanh(
                candidate
            )
            return tf.sigmoid(show) * tf.tanh(memory), memory

        by_time = tf.transpose(gates, (2, 0, 1, 3))
        zeros = tf.zeros((self.directions, batch, self.units))
        if self.cell == "gru":
            states = tf.scan(gru, by_time, zeros, parallel_iterations=1)
        else:
            states = tf.scan(lstm, by_time, (zeros, zeros), parallel_iterations=1)[0]
        return tf.transpose(states, (2, 0, 1, 3))

    def compute_output_spec(self, vectors: Any, lengths: Any) -> Any:
        return keras.KerasTensor((None, None, self.directions, self.units))


@keras.saving.register_keras_serializable("skfilm")
class Pooling(keras.layers.Layer):
    """Pool the states at a text's words into one vector, 0 if it has no words."""

    def __init__(self, method: str, seed: int, **options: Any) -> None:
        super().__init__(**options)
        self.method, self.seed = method, seed

    def build(self, states_shape: tuple[int, ...]) -> None:
        if self.method == "attention":
            directions, units = states_shape[2:]
            self.query = self.add_weight(
                shape=(directions, units),
                initializer=keras.initializers.GlorotUniform(self.seed),
            )

    def call(self, states: Any, lengths: Any) -> Any:
        real = tf.sequence_mask(lengths, tf.shape(states)[1])[:, :, None, None]
        if self.method == "last":
            pooled = tf.gather(states, tf.maximum(lengths - 1, 0), batch_dims=1)
        elif self.method == "max":
            pooled = tf.reduce_max(tf.where(real, states, _NEVER), axis=1)
        else:
            scores = 0.0  # Equal attention to every word is the mean.
            if self.method == "attention":
                scores = tf.reduce_sum(states * self.query, axis=-1, keepdims=True)
            shares = tf.nn.softmax(tf.where(real, scores, _NEVER), axis=1)
            pooled = tf.reduce_sum(shares * states, axis=1)
        pooled = tf.reshape(pooled, (-1, states.shape[2] * states.shape[3]))
        return tf.where(lengths[:, None] > 0, pooled, 0.0)

    def compute_output_spec(self, states: Any, lengths: Any) -> Any:
        return keras.KerasTensor((None, states.shape[2] * states.shape[3]))
