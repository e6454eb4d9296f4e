"""Writing the ONNX graph of a transformer."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from skfilm.table._validation import import_extra

RUNTIME = "com.microsoft"  # ONNX Runtime's own operators.
# As transformers' configs name them, with ONNX's operator and attributes for each.
ACTIVATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "gelu_pytorch_tanh": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
    "silu": ("QuickGelu", {"alpha": 1.0, "domain": RUNTIME}),
    "swish": ("QuickGelu", {"alpha": 1.0, "domain": RUNTIME}),
}


class BlockNames(NamedTuple):
    """What an architecture calls the layers of a transformer block."""

    query: str
    key: str
    value: str
    attended: str
    attention_norm: str
    widen: str
    narrow: str
    feed_forward_norm: str
    norm_first: bool


class Transformer:
    """A graph being written, from a model's config and its weights by name."""

    def __init__(
        self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray]
    ) -> None:
        self.config, self._weights = config, weights
        self._onnx = import_extra("onnx", "pretrained")
        helper = self._onnx.helper
        self._model = helper.make_model(
            helper.make_graph([], "encoder", [], []),
            ir_version=9,
            opset_imports=[
                helper.make_opsetid("", 20),
                helper.make_opsetid(RUNTIME, 1),
            ],
        )

    def weight(self, name: str) -> np.ndarray:
        """Return one of the model's arrays."""
        if name not in self._weights:
            raise ValueError(
                f"The model's weights lack {name!r}, which its config.json calls for. "
                "Check that both files are from the same model."
            )
        return self._weights[name]

    def input(self, name: str, dtype: Any, *shape: int | str) -> str:
        """Declare an input, which has one row."""
        helper = self._onnx.helper
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        declared = helper.make_tensor_value_info(name, kind, [1, *shape])
        self._model.graph.input.append(declared)
        return name

    def finish(self, output: str) -> Any:
        """Return the ONNX model."""
        declared = self._onnx.helper.make_tensor_value_info(
            output, self._onnx.TensorProto.FLOAT, None
        )
        self._model.graph.output.append(declared)
        return self._model

    def apply(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator on earlier results or on constants, and name its result."""
        graph = self._model.graph
        names = [x if isinstance(x, str) else add_constant(graph, x) for x in inputs]
        result = f"{operator}_{len(graph.node)}"
        node = self._onnx.helper.make_node(operator, names, [result], **attributes)
        graph.node.append(node)
        return result

    def affine(self, x: str, weight: np.ndarray, bias: np.ndarray) -> str:
        """Multiply by a matrix in PyTorch's layout, outputs by inputs, and add."""
        return self.apply("Add", self.apply("MatMul", x, weight.T), bias)

    def dense(self, x: str, layer: str) -> str:
        return self.affine(x, *self._parameters(layer))

    def norm(self, x: str, layer: str) -> str:
        epsilon = float(self.config["layer_norm_eps"])
        scale, shift = self._parameters(layer)
        return self.apply("LayerNormalization", x, scale, shift, epsilon=epsilon)

    def attend(self, query: str, key: str, value: str) -> str:
        n_heads = self.config["num_attention_heads"]
        return self.apply(
            "MultiHeadAttention", query, key, value, num_heads=n_heads, domain=RUNTIME
        )

    def feed_forward(self, x: str, widen: str, narrow: str) -> str:
        operator, attributes = ACTIVATIONS[self.config["hidden_act"]]
        hidden = self.apply(operator, self.dense(x, widen), **attributes)
        return self.dense(hidden, narrow)

    def blocks(self, x: str, prefix: str, names: BlockNames) -> str:
        """Run the tokens through every block. None is padding, so none is masked."""
        for index in range(self.config["num_hidden_layers"]):
            x = self._block(x, f"{prefix}.{index}.", names)
        return x

    def _block(self, x: str, block: str, names: BlockNames) -> str:
        def attention(x: str) -> str:
            # One wide product is quicker than three.
            parts = (block + part for part in (names.query, names.key, names.value))
            joined = map(
                np.concatenate, zip(*map(self._parameters, parts), strict=True)
            )
            context = self.attend(*self._split(self.affine(x, *joined), 3))
            return self.dense(context, block + names.attended)

        def feed_forward(x: str) -> str:
            return self.feed_forward(x, block + names.widen, block + names.narrow)

        for change, norm in [
            (attention, block + names.attention_norm),
            (feed_forward, block + names.feed_forward_norm),
        ]:
            if names.norm_first:
                x = self.apply("Add", x, change(self.norm(x, norm)))
            else:
                x = self.norm(self.apply("Add", x, change(x)), norm)
        return x

    def _split(self, x: str, n_parts: int) -> list[str]:
        parts = [f"{x}_part_{index}" for index in range(n_parts)]
        self._model.graph.node.append(
            self._onnx.helper.make_node(
                "Split", [x], parts, axis=-1, num_outputs=n_parts
            )
        )
        return parts

    def _parameters(self, layer: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")


def add_constant(graph: Any, values: Any) -> str:
    """Add an array to an ONNX graph, and return its name."""
    name = f"skfilm_constant_{len(graph.initializer)}"
    from_array = import_extra("onnx", "pretrained").numpy_helper.from_array
    graph.initializer.append(from_array(np.asarray(values), name))
    return name
