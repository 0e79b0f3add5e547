"""Rewrites an encoder's ONNX graph to compute in 8 bits, with a scale for each token.

Ordinary dynamic quantisation takes one scale from the whole batch, so a text's vector changes with
the texts beside it. Here, for each row x of a layer's input and each column w of its weights,

    x · w ≈ max|x| max|w| (round(127 x / max|x|) · round(127 w / max|w|)) / 127²

The sum is over integers, so it is exact, and nothing in it comes from another row.
"""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, numpy_helper
from onnx.helper import make_node, make_opsetid

LEVELS = 127
RUNTIME_OPERATORS = "com.microsoft"
FEWEST_ROWS_OF_A_TABLE = 1000


def quantised(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    rewriter = _Rewriter({tensor.name: tensor for tensor in model.graph.initializer})
    nodes = [new for node in model.graph.node for new in rewriter.rewrite(node)]
    used = {name for node in nodes for name in node.input}
    tensors = [tensor for name, tensor in rewriter.tensors.items() if name in used]
    result = onnx.helper.make_model(
        onnx.helper.make_graph(nodes, "encoder", model.graph.input, model.graph.output, tensors),
        opset_imports=[*model.opset_import, make_opsetid(RUNTIME_OPERATORS, 1)],
        ir_version=model.ir_version,
    )
    return result.SerializeToString()


class _Rewriter:
    def __init__(self, tensors: dict[str, TensorProto]) -> None:
        self.tensors = tensors
        self._rounded_inputs: set[str] = set()
        self._step = self._add("int8/step", np.array(1 / LEVELS, np.float32))
        self._zero = self._add("int8/zero", np.array(LEVELS + 1, np.uint8))

    def rewrite(self, node: NodeProto) -> Iterator[NodeProto]:
        if node.op_type == "MatMul" and self._rows_of(node.input[1]):
            yield from self._product(node.input[0], node.input[1], node.output[0])
        elif node.op_type == "Gather" and self._is_look_up(node):
            yield from self._look_up(node.input[0], node.input[1], node.output[0])
        else:
            yield node

    def _product(self, x: str, weights: str, out: str) -> Iterator[NodeProto]:
        if x not in self._rounded_inputs:
            self._rounded_inputs.add(x)
            yield make_node("Abs", [x], [f"{x}/abs"])
            yield make_node("ReduceMax", [f"{x}/abs"], [f"{x}/max"], axes=[-1])
            yield make_node("Div", [x, f"{x}/max"], [f"{x}/unit"])
            yield make_node("QuantizeLinear", [f"{x}/unit", self._step, self._zero], [f"{x}/int8"])
        whole, scales = self._rounded(weights, axis=0)
        inputs = [f"{x}/int8", whole, self._step, scales, self._zero]
        yield make_node(
            "MatMulIntegerToFloat", inputs, [f"{out}/product"], domain=RUNTIME_OPERATORS
        )
        yield make_node("Mul", [f"{out}/product", f"{x}/max"], [out])

    def _look_up(self, table: str, ids: str, out: str) -> Iterator[NodeProto]:
        whole, scales = self._rounded(table, axis=1)
        yield make_node("Gather", [whole, ids], [f"{out}/rows"])
        yield make_node("Cast", [f"{out}/rows"], [f"{out}/floats"], to=TensorProto.FLOAT)
        yield make_node("Gather", [scales, ids], [f"{out}/scales"])
        yield make_node("Mul", [f"{out}/floats", f"{out}/scales"], [out])

    def _rounded(self, name: str, axis: int) -> tuple[str, str]:
        """The names of a matrix's integers and of their scales, one for each line along `axis`."""
        whole, scales = f"{name}/whole{axis}", f"{name}/scales{axis}"
        if whole not in self.tensors:
            matrix = numpy_helper.to_array(self.tensors[name])
            scale = np.abs(matrix).max(axis, keepdims=True).clip(min=1e-12) / LEVELS
            self._add(whole, np.rint(matrix / scale).astype(np.int8))
            self._add(scales, scale if axis else scale[0])
        return whole, scales

    def _is_look_up(self, node: NodeProto) -> bool:
        by_row = all(attribute.i == 0 for attribute in node.attribute)
        return by_row and self._rows_of(node.input[0]) >= FEWEST_ROWS_OF_A_TABLE

    def _rows_of(self, name: str) -> int:
        """Of a stored matrix of floats, and 0 for anything else."""
        tensor = self.tensors.get(name)
        is_matrix = tensor and len(tensor.dims) == 2 and tensor.data_type == TensorProto.FLOAT
        return tensor.dims[0] if tensor and is_matrix else 0

    def _add(self, name: str, array: np.ndarray) -> str:
        self.tensors[name] = numpy_helper.from_array(array, name)
        return name
