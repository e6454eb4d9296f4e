"""Feeding a network its rows, to learn from them or to predict them."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from skfilm.neural._backend import keras, tf
from skfilm.neural._rows import Examples, count_rows, take
from skfilm.neural._training import Chunk, prediction_function


class BatchesMixin:
    """Deal rows into batches. The defaults suit a matrix that is fed as it is."""

    batch_size: int
    model_: keras.Model
    _graphs: dict[str | None, Callable[..., Any]]

    def _prepare(self, X: Any, *, reset: bool) -> Any:
        raise NotImplementedError

    def _encode(self, inputs: Any) -> Any:
        """Apply to prepared inputs what ``_build_model`` learnt: a vocabulary, say."""
        return inputs

    def _batch(
        self, inputs: Any, rows: np.ndarray, rng: np.random.Generator | None
    ) -> Any:
        """Return the model's input for some rows; ``rng`` is None except to train."""
        return take(inputs, rows)

    def _rows_per_call(self, inputs: Any) -> int:
        """Return how many rows to hand to TensorFlow at once."""
        return self.batch_size

    def _order(
        self, inputs: Any, rows: np.ndarray, rng: np.random.Generator | None
    ) -> list[np.ndarray]:
        """Deal rows into even batches: batch normalisation needs more than one row."""
        rows = rng.permutation(rows) if rng else rows
        return np.array_split(rows, math.ceil(len(rows) / self.batch_size))

    def _chunks(
        self, examples: Examples, rows: np.ndarray, rng: np.random.Generator | None
    ) -> Iterator[Chunk]:
        inputs = examples.inputs
        batches = self._order(inputs, rows, rng)
        batches_per_call = max(1, self._rows_per_call(inputs) // self.batch_size)
        for start in range(0, len(batches), batches_per_call):
            group = batches[start : start + batches_per_call]
            chosen = np.concatenate(group)
            yield Chunk(
                self._batch(inputs, chosen, rng),
                take(examples.targets, chosen),
                examples.weights[chosen].astype(np.float32),
                np.cumsum([0, *map(len, group)], dtype=np.int32),
            )

    def _prediction_calls(self, inputs: Any, rows: np.ndarray) -> list[np.ndarray]:
        """Return the rows of each call to the model. A row may come more than once."""
        rows = np.concatenate(self._order(inputs, rows, None))
        size = self._rows_per_call(inputs)
        return np.split(rows, range(size, len(rows), size))

    def _outputs(self, X: Any, part: str | None = None) -> np.ndarray:
        """Validate X and run ``model_`` on it, or its inner model named ``part``."""
        check_is_fitted(self)
        return self._forward(self._encode(self._prepare(X, reset=False)), part)

    def _held_out_outputs(self, model: keras.Model, examples: Examples) -> np.ndarray:
        part = None if model is self.model_ else model.name
        return self._forward(examples.inputs, part, examples.validation)

    def _forward(
        self, inputs: Any, part: str | None = None, rows: np.ndarray | None = None
    ) -> np.ndarray:
        """Return the output for every row, or for some in rising order."""
        if part not in self._graphs:
            model = self.model_.get_layer(part) if part else self.model_
            self._graphs[part] = prediction_function(model)
        rows = np.arange(count_rows(inputs)) if rows is None else rows
        calls, blocks = self._prediction_calls(inputs, rows), []
        for call in calls:
            arrays = tf.nest.flatten(self._batch(inputs, call, None))
            tensors = map(tf.convert_to_tensor, arrays)
            blocks.append(self._graphs[part](*tensors).numpy())
        _, places = np.unique(np.concatenate(calls), return_index=True)
        outputs = np.concatenate(blocks, dtype=np.float64)[places]
        if not np.isfinite(outputs).all():
            row = rows[np.argwhere(~np.isfinite(outputs))[0, 0]]
            raise ValueError(
                f"The network's output for row {row} is NaN or infinite. Check that "
                "row's values, or fit again with a lower learning_rate."
            )
        return outputs
