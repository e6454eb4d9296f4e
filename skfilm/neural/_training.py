"""The training loop.

On a CPU, most of ``Model.fit``'s time on a small network goes on tracing and on its
input pipeline, even with ``steps_per_execution``. This loop hands over many batches as
one array, and steps through them in the graph. docs/benchmarks/networks.md times both.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from tqdm.auto import trange

from skfilm.neural._backend import keras, tf

_BATCH_HOOKS = (
    "on_batch_begin",
    "on_batch_end",
    "on_train_batch_begin",
    "on_train_batch_end",
)


class Chunk(NamedTuple):
    """Consecutive batches: batch ``i`` is rows ``bounds[i]`` to ``bounds[i + 1]``."""

    inputs: Any
    targets: np.ndarray
    weights: np.ndarray
    bounds: np.ndarray


def train(
    model: keras.Model,
    learn: Callable[[Chunk], float],
    history: dict[str, list[float]],
    training_chunks: Callable[[], Iterable[Chunk]],
    validation_chunks: Callable[[], Iterable[Chunk]] | None,
    *,
    epochs: int,
    steps: int,
    callbacks: Sequence[keras.callbacks.Callback],
    verbose: bool,
) -> None:
    """Train a compiled model, and add each epoch's logs to ``history``."""
    if not model.optimizer.built:
        model.optimizer.build(model.trainable_variables)
    model.stop_training = False
    assess = loss_function(model, training=False)
    hooks = keras.callbacks.CallbackList(
        list(callbacks), model=model, epochs=epochs, steps=steps, verbose=0
    )
    batch_hooks = hooks if _watch_batches(callbacks) else None
    try:
        hooks.on_train_begin()
        progress = trange(epochs, unit="epoch", disable=not verbose)
        for epoch in progress:
            hooks.on_epoch_begin(epoch)
            logs = {"loss": _mean_loss(learn, training_chunks(), batch_hooks)}
            if validation_chunks:
                logs["val_loss"] = _mean_loss(assess, validation_chunks())
            _check_finite(logs, epoch)
            # CallbackList would hand out a copy, and lose what the callbacks add to the
            # logs.
            for callback in callbacks:
                callback.on_epoch_end(epoch, logs)
            _record(history, logs)
            progress.set_postfix(logs, refresh=False)
            if model.stop_training:
                break
        model.optimizer.finalize_variable_values(model.trainable_variables)
        hooks.on_train_end(logs)
    finally:
        # The callbacks are the estimator's parameters: its clones must not copy this
        # model.
        for callback in callbacks:
            callback.set_model(None)


def prediction_function(model: keras.Model) -> Callable[..., Any]:
    """Return the model's forward pass as one graph, for any number of rows."""

    def predict(*inputs: tf.Tensor) -> tf.Tensor:
        return model(_as_model_input(inputs), training=False)

    signature = [tf.TensorSpec(layer.shape, layer.dtype) for layer in model.inputs]
    return tf.function(predict, autograph=False).get_concrete_function(*signature)


def loss_function(model: keras.Model, *, training: bool) -> Callable[[Chunk], float]:
    """Return a function that sums a chunk's loss, and in training learns from it."""

    def step(
        inputs: Sequence[tf.Tensor], targets: tf.Tensor, weights: tf.Tensor
    ) -> tf.Tensor:
        with tf.GradientTape() as tape:
            outputs = model(_as_model_input(inputs), training=training)
            loss = model.compute_loss(y=targets, y_pred=outputs, sample_weight=weights)
        if training:
            # An embedding's gradient comes in pieces, one for each use of a word.
            # Keras's optimisers would square them before adding, and overstep on common
            # words.
            gradients = [
                tf.convert_to_tensor(gradient)
                if isinstance(gradient, tf.IndexedSlices)
                else gradient
                for gradient in tape.gradient(loss, model.trainable_variables)
            ]
            # Outside merge_call, Keras sums gradients over replicas with an operation
            # that TensorFlow registers for good, which keeps every fitted model's
            # weights in memory.
            tf.distribute.get_replica_context().merge_call(
                lambda _: model.optimizer.apply(gradients, model.trainable_variables)
            )
        return loss

    def run(bounds: tf.Tensor, *columns: tf.Tensor) -> tf.Tensor:
        def add_batch(
            batch: tf.Tensor, total: tf.Tensor
        ) -> tuple[tf.Tensor, tf.Tensor]:
            start, stop = bounds[batch], bounds[batch + 1]
            *inputs, targets, weights = (column[start:stop] for column in columns)
            return batch + 1, total + step(inputs, targets, weights) * tf.cast(
                stop - start, "float32"
            )

        n_batches = tf.size(bounds) - 1
        return tf.while_loop(
            lambda batch, _: batch < n_batches,
            add_batch,
            (0, 0.0),
            parallel_iterations=1,
        )[1]

    graph = None

    def total_loss(chunk: Chunk) -> float:
        nonlocal graph
        if graph is None:
            graph = tf.function(run, autograph=False).get_concrete_function(
                tf.TensorSpec([None], "int32"),
                *(tf.TensorSpec(layer.shape, layer.dtype) for layer in model.inputs),
                tf.TensorSpec([None, *chunk.targets.shape[1:]], chunk.targets.dtype),
                tf.TensorSpec([None], "float32"),
            )
        arrays = tf.nest.flatten(
            [chunk.bounds, chunk.inputs, chunk.targets, chunk.weights]
        )
        return float(graph(*map(tf.convert_to_tensor, arrays)))

    return total_loss


def _as_model_input(inputs: Sequence[tf.Tensor]) -> tf.Tensor | list[tf.Tensor]:
    return inputs[0] if len(inputs) == 1 else list(inputs)


def _mean_loss(
    total_loss: Callable[[Chunk], float],
    chunks: Iterable[Chunk],
    batch_hooks: keras.callbacks.CallbackList | None = None,
) -> float:
    total, n_rows = 0.0, 0
    for batch, chunk in enumerate(_single_batches(chunks) if batch_hooks else chunks):
        if batch_hooks:
            batch_hooks.on_train_batch_begin(batch)
        total += total_loss(chunk)
        n_rows += int(chunk.bounds[-1] - chunk.bounds[0])
        if batch_hooks:
            batch_hooks.on_train_batch_end(batch, {"loss": total / n_rows})
            if batch_hooks.model.stop_training:
                break
    return total / n_rows


def _single_batches(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    for chunk in chunks:
        tensors = tf.nest.map_structure(tf.convert_to_tensor, chunk)
        for batch in range(len(chunk.bounds) - 1):
            yield tensors._replace(bounds=chunk.bounds[batch : batch + 2])


def _watch_batches(callbacks: Sequence[keras.callbacks.Callback]) -> bool:
    """Tell whether a callback needs control back after every batch."""
    unset = keras.callbacks.Callback
    return any(
        getattr(getattr(callback, hook), "__func__", None) is not getattr(unset, hook)
        for callback in callbacks
        for hook in _BATCH_HOOKS
    )


def _record(history: dict[str, list[float]], logs: dict[str, float]) -> None:
    """Add an epoch. What it lacks, or the earlier ones did, is NaN."""
    n_epochs = len(history.get("loss", ()))
    for name in history | logs:
        if name not in history:
            history[name] = [np.nan] * n_epochs
        history[name].append(logs.get(name, np.nan))


def _check_finite(logs: dict[str, float], epoch: int) -> None:
    for name, loss in logs.items():
        if not np.isfinite(loss):
            raise ValueError(
                f"Training diverged: {name} became {loss} (NaN or infinite) in epoch "
                f"{epoch + 1}. Lower learning_rate."
            )
