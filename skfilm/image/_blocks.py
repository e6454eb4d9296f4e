"""Cutting a network in two, between its frozen blocks and those that are trained."""

from functools import partial
from typing import Any, NamedTuple

from skfilm.neural._backend import keras


class _Step(NamedTuple):
    operation: keras.Operation
    inputs: list[Any]
    output: Any


def split_frozen(network: keras.Model, share: float) -> tuple[keras.Model, Any]:
    """Freeze a share of the layers that have weights.

    Return the frozen part, and the network's output, which follows from that part's.

    The cut moves on to the end of a residual or Inception block, where a single tensor
    carries everything that the later layers need.
    """
    pixels = keras.Input(network.input_shape[1:])
    steps: list[_Step] = []
    # A first step with no weights, so that the frozen part is never empty.
    features = _trace(steps, network, _trace(steps, keras.layers.Identity(), pixels))
    weighted = [i for i, step in enumerate(steps) if _has(step, "weights")]
    frozen = weighted[: int(share * len(weighted))]

    ends = _block_ends(steps)
    cut = min(end for end in ends if not frozen or end > frozen[-1])
    # Pooling that follows shrinks what must be kept. Dropout's variables stop this.
    while cut + 1 in ends and not _has(steps[cut], "variables"):
        cut += 1

    for step in steps[:cut]:
        step.operation.trainable = False
    return keras.Model(pixels, steps[cut - 1].output, name="frozen"), features


def for_any_size(network: keras.Model) -> keras.Model:
    """Let a convolutional network take smaller maps, unless it shrinks them itself."""
    shape = network.input_shape
    shapes = [layer.output.shape for layer in network.layers]
    if len(shape) != 4 or any(len(s) == 4 and s[1:3] != shape[1:3] for s in shapes):
        return network
    maps = keras.Input((None, None, shape[3]))
    return keras.models.clone_model(network, maps, clone_function=lambda layer: layer)


def _trace(steps: list[_Step], operation: Any, *args: Any, **kwargs: Any) -> Any:
    """Call an operation and note the step, or each step of a model that is a graph."""
    if isinstance(operation, keras.Sequential):
        output = args[0]
        for layer in operation.layers:
            output = _trace(steps, layer, output)
        return output
    if isinstance(operation, keras.Function) and len(operation.outputs) == 1:
        inputs = keras.tree.flatten(args[0])
        keras.models.clone_model(
            operation,
            input_tensors=keras.tree.pack_sequence_as(operation.input, inputs),
            clone_function=lambda layer: layer,
            call_function=partial(_trace, steps),
        )
        return steps[-1].output
    output = operation(*args, **kwargs)
    steps.append(_Step(operation, keras.tree.flatten([args, kwargs]), output))
    return output


def _has(step: _Step, kind: str) -> bool:
    return bool(getattr(step.operation, kind, None))


def _block_ends(steps: list[_Step]) -> list[int]:
    """Return each number of steps after which only the latest output is still read."""
    ends = [len(steps)]
    awaited: set[int] = set()
    for end in reversed(range(1, len(steps))):
        awaited -= set(map(id, keras.tree.flatten(steps[end].output)))
        awaited |= set(
            map(id, filter(keras.backend.is_keras_tensor, steps[end].inputs))
        )
        if awaited == {id(steps[end - 1].output)}:
            ends.append(end)
    return ends
