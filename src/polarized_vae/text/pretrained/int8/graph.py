"""Writing an ONNX graph. Tracing the model instead would take a minute, and gigabytes, on first use."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

_OWN_OPERATORS = "com.microsoft"  # ONNX Runtime's
_INT8_ARITHMETIC = 4  # a value of MatMulNBits's accuracy_level


class Graph:
    """Methods take and return the names of tensors. An array in place of a name becomes a constant."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []

    def input(self, name: str, *shape: int | str, dtype: type = np.float32) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self._node(kind, inputs, 1, **attributes)[0]

    def split(self, joined: str, count: int) -> list[str]:
        return self._node("Split", [joined], count, axis=-1, num_outputs=count)

    def attention(self, *inputs: str, heads: int, outputs: int = 1) -> list[str]:
        """Inputs: query, key, value, bias, padding mask, attention bias, past keys and past values."""
        return self._node("MultiHeadAttention", inputs, outputs, domain=_OWN_OPERATORS, num_heads=heads)

    def linear(self, inputs: str, weight: Tensor, bias: Tensor | None = None) -> str:
        """Weights and inputs are scaled in blocks within a row, so no row changes another's result."""
        outputs, width = weight.shape
        size = next(size for size in (256, 128, 64, 32, 16) if width % size == 0)
        blocks = weight.reshape(outputs, -1, size)
        scales = blocks.abs().amax(2, keepdim=True).clamp(min=1e-12) / 127
        levels = ((blocks / scales).round() + 128).byte()
        shape = {"K": width, "N": outputs, "bits": 8, "block_size": size, "accuracy_level": _INT8_ARITHMETIC}
        operands = [inputs, levels, scales.flatten(), *([] if bias is None else ["", "", bias])]
        return self.op("MatMulNBits", *operands, domain=_OWN_OPERATORS, **shape)

    def residual_norm(self, inputs: str, change: str, weight: Tensor, bias: Tensor, epsilon: float) -> str:
        return self.op(
            "SkipLayerNormalization", inputs, change, weight, bias, domain=_OWN_OPERATORS, epsilon=epsilon
        )

    def serialized(self, *outputs: str) -> np.ndarray:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, "graph", self._inputs, results, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_OWN_OPERATORS, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        return np.frombuffer(model.SerializeToString(), np.uint8)

    def _node(self, kind: str, inputs: Any, count: int, **attributes: Any) -> list[str]:
        outputs = [f"{kind}{len(self._nodes)}.{at}" for at in range(count)]
        names = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array, name := f"constant{len(self._constants)}"))
        return name
