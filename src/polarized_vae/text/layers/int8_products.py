"""Products with a frozen weight in 8-bit integers, for training on a CPU that has them and no bfloat16.

Each row has its own scale. The error that this adds to a gradient is far below that of sampling a batch.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor

_IN_INT8 = ContextVar("in_int8", default=False)


@contextmanager
def int8_products(allowed: bool) -> Iterator[None]:
    """Holds for the forward pass, whose products then choose those of the backward pass."""
    # Without AVX-512 VNNI, torch's integer product is a plain loop.
    token = _IN_INT8.set(allowed and bool(torch.cpu.get_capabilities().get("avx512_vnni")))
    try:
        yield
    finally:
        _IN_INT8.reset(token)


def in_int8() -> bool:
    return _IN_INT8.get()


class Int8Weight:
    def __init__(self, weight: Tensor) -> None:
        integers, scales = _quantised(weight)
        self._integers, self._scales = integers.T.contiguous(), scales.T

    def linear(self, inputs: Tensor) -> Tensor:
        """`inputs @ weight.T`."""
        integers, scales = _quantised(inputs)
        return torch._int_mm(integers, self._integers).float().mul_(scales).mul_(self._scales)


def _quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = largest.clamp_(min=1e-20) / 127
    return (rows * scales.reciprocal()).round_().to(torch.int8), scales
