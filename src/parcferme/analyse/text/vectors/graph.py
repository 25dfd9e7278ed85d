"""A BERT encoder's layers as an ONNX graph with int8 weights, built in memory from its safetensors file."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

_LAYERS, _HEADS, _EPSILON = 12, 12, 1e-12
_RUNTIME = "com.microsoft"

Tensors = Callable[[str], NDArray[np.float32]]


def build_graph(tensor: Tensors) -> bytes:
    """Takes `words` and `places`, the two embeddings of a batch of equally long texts, and gives their `states`."""
    graph = _Graph(tensor)
    states = graph.normalised("words", "places", "embeddings.LayerNorm")
    for layer in (f"encoder.layer.{index}" for index in range(_LAYERS)):
        views = [graph.dense(states, f"{layer}.attention.self.{view}") for view in ("query", "key", "value")]
        mixed = graph.dense(
            graph.node("MultiHeadAttention", views, num_heads=_HEADS), f"{layer}.attention.output.dense"
        )
        states = graph.normalised(mixed, states, f"{layer}.attention.output.LayerNorm")
        wide = graph.node("Gelu", [graph.dense(states, f"{layer}.intermediate.dense")])
        states = graph.normalised(graph.dense(wide, f"{layer}.output.dense"), states, f"{layer}.output.LayerNorm")
    graph.nodes[-1].output[0] = "states"
    *inputs, output = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", "width"])
        for name in ("words", "places", "states")
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.weights),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    def __init__(self, tensor: Tensors) -> None:
        self._tensor = tensor
        self.nodes: list[NodeProto] = []
        self.weights: list[TensorProto] = []

    def node(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=_RUNTIME, **attributes))
        return output

    def dense(self, source: str, name: str) -> str:
        matrix = self._tensor(f"{name}.weight").T
        # Seven bits, since processors without VNNI add pairs of products in 16 bits, which eight would overflow.
        scale = np.abs(matrix).max(axis=0) / 63
        steps, bias = np.rint(matrix / scale).astype(np.int8), self._tensor(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", [source, self._keep(steps), self._keep(scale), "", self._keep(bias)])

    def normalised(self, first: str, second: str, name: str) -> str:
        weights = [self._keep(self._tensor(f"{name}.{part}")) for part in ("weight", "bias")]
        return self.node("SkipLayerNormalization", [first, second, *weights], epsilon=_EPSILON)

    def _keep(self, array: NDArray[Any]) -> str:
        self.weights.append(numpy_helper.from_array(array, f"weight{len(self.weights)}"))
        return str(self.weights[-1].name)
