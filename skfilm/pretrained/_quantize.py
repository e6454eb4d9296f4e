"""Turning an ONNX model's matrix products to int8.

ONNX Runtime's own quantizer works through files, and has no scale for each token.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from skfilm.pretrained._graph import RUNTIME, add_constant
from skfilm.table._validation import import_extra

# Seven bits: with eight, a sum of two products overflows AVX2's 16-bit lanes.
_LARGEST_WEIGHT = 63


def quantize(model: Any) -> None:
    """Keep the model's matrices in int8 and its look-up tables in float16, in place."""
    onnx, graph = import_extra("onnx", "pretrained"), model.graph
    floats = {
        tensor.name: tensor
        for tensor in graph.initializer
        if tensor.data_type == onnx.TensorProto.FLOAT
    }
    matrices = {name for name, tensor in floats.items() if len(tensor.dims) == 2}
    readers = defaultdict(list)
    for node in graph.node:
        for name in node.input:
            readers[name].append(node)

    def take(name: str) -> np.ndarray:
        readers[name].pop()
        return onnx.numpy_helper.to_array(floats[name])

    opsets = {opset.domain: opset.version for opset in model.opset_import}
    nodes: list[Any] = []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in matrices:
            nodes.extend(_product(graph, node, take(node.input[1]), opsets[""]))
        elif node.op_type == "Gather" and node.input[0] in matrices:
            nodes.extend(_look_up(graph, node, take(node.input[0])))
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)
    for index, tensor in reversed(list(enumerate(graph.initializer))):
        if readers.get(tensor.name) == []:
            del graph.initializer[index]
    if RUNTIME not in opsets:
        model.opset_import.add(domain=RUNTIME, version=1)


def _product(graph: Any, node: Any, matrix: np.ndarray, opset: int) -> Iterator[Any]:
    make = import_extra("onnx", "pretrained").helper.make_node
    largest = np.maximum(np.abs(matrix).max(axis=0), np.float32(1e-20))
    steps = largest / _LARGEST_WEIGHT
    levels = np.rint(matrix / steps).astype(np.int8)
    constants = [add_constant(graph, levels), add_constant(graph, steps)]
    x, result = node.input[0], node.output[0]
    if len(matrix) <= matrix.shape[1]:
        yield make("DynamicQuantizeMatMul", [x, *constants], [result], domain=RUNTIME)
        return
    # After a feed-forward layer widens them, a few tokens have huge values, which would
    # set one coarse scale for all. So each token is divided by its own peak.
    peak, shrunk, product = (f"{result}/{part}" for part in ("peak", "in", "out"))
    if opset < 18:  # Since then the axes are an input.
        yield make("ReduceMax", [x], [f"{peak}/raw"], axes=[-1])
    else:
        yield make("ReduceMax", [x, add_constant(graph, [-1])], [f"{peak}/raw"])
    yield make("Max", [f"{peak}/raw", add_constant(graph, np.float32(1))], [peak])
    yield make("Div", [x, peak], [shrunk])
    yield make("DynamicQuantizeMatMul", [shrunk, *constants], [product], domain=RUNTIME)
    yield make("Mul", [product, peak], [result])


def _look_up(graph: Any, node: Any, table: np.ndarray) -> Iterator[Any]:
    onnx = import_extra("onnx", "pretrained")
    result = node.output[0]
    node.input[0] = add_constant(graph, table.astype(np.float16))
    node.output[0] = f"{result}/half"
    yield node
    yield onnx.helper.make_node(
        "Cast", node.output, [result], to=onnx.TensorProto.FLOAT
    )
