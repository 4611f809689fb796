"""Products with a frozen weight in 8-bit integers, for training on an x86 CPU that has no bfloat16.

Each row has its own scale. The error that this adds to a gradient is far below that of sampling a batch.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor
from torch.nn import functional

_AVX2_LEVELS = 63  # of a weight: without VNNI, pairs of products are summed in 16 bits, which more overflows
ROW_MULTIPLE = 32  # oneDNN compiles a kernel for every new shape

_IN_INT8 = ContextVar("in_int8", default=False)


@contextmanager
def int8_products(allowed: bool) -> Iterator[None]:
    """Holds for the forward pass, whose products then choose those of the backward pass."""
    token = _IN_INT8.set(allowed and bool(torch.cpu.get_capabilities().get("avx2")))
    try:
        yield
    finally:
        _IN_INT8.reset(token)


def in_int8() -> bool:
    return _IN_INT8.get()


class Int8Weight:
    def __init__(self, weight: Tensor) -> None:
        # Without AVX-512 VNNI, torch's own integer product is a plain loop.
        self._by_onednn = not torch.cpu.get_capabilities().get("avx512_vnni")
        integers, scales = _quantised(weight, _AVX2_LEVELS if self._by_onednn else 127)
        self._scales = scales.flatten()
        self._integers = (
            torch.ops.onednn.qlinear_prepack(integers, None) if self._by_onednn else integers.T.contiguous()
        )

    def linear(self, inputs: Tensor) -> Tensor:
        """`inputs @ weight.T`."""
        integers, scales = _quantised(inputs)
        if not self._by_onednn:
            return torch._int_mm(integers, self._integers).float().mul_(scales).mul_(self._scales)
        unsigned = functional.pad(integers.view(torch.uint8) ^ 128, (0, 0, 0, -len(inputs) % ROW_MULTIPLE))
        weight = self._integers, self._scales, torch.zeros(1, dtype=torch.int64)
        outputs = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, *weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return outputs[: len(inputs)].mul_(scales)


def _quantised(rows: Tensor, levels: int = 127) -> tuple[Tensor, Tensor]:
    """Integers from -`levels` to `levels`, and each row's scale."""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = largest.clamp_(min=1e-20) / levels
    return (rows * scales.reciprocal()).round_().to(torch.int8), scales
