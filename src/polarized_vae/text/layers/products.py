"""Large matrix products in bfloat16 on a CPU, with float32 going in and coming out.

Autocast is slower than float32 there: oneDNN compiles a kernel for every new shape, and the number of tokens
changes with every batch. So sizes are rounded up to a few, and small products are left alone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor, nn

_SMALL = 2**21  # multiplications, below which converting costs more than it saves
_USUAL_ROWS = 640  # of a batch; a hint for the layout of a weight
_IN_BF16 = ContextVar("in_bf16", default=False)


@contextmanager
def bf16_products(enabled: bool) -> Iterator[None]:
    """Has to hold during the backward pass too, which on a CPU runs in the caller's thread."""
    token = _IN_BF16.set(enabled)
    try:
        yield
    finally:
        _IN_BF16.reset(token)


def in_bf16() -> bool:
    return _IN_BF16.get()


class Factor:
    """The right side [..., k, n] of products. It is converted once, however often it is used."""

    def __init__(self, matrix: Tensor) -> None:
        self._matrix = matrix
        self._converted: Tensor | None = None

    def after(self, left: Tensor) -> Tensor:
        """`left @ matrix`."""
        rows, columns = left.shape[-2], self._matrix.shape[-1]
        if not _IN_BF16.get() or left.numel() * columns < _SMALL:
            return left @ self._matrix
        if self._converted is None:
            self._converted = _converted(self._matrix)
        return (_converted(left) @ self._converted)[..., :rows, :columns].float()


class Bf16Weight:
    """A frozen weight, stored in the order in which oneDNN reads it. That saves a copy in every product."""

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight.bfloat16()
        if torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported():
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, _USUAL_ROWS)

    def linear(self, inputs: Tensor) -> Tensor:
        """`inputs @ weight.T`, in bfloat16."""
        if not self._weight.is_mkldnn:
            return inputs @ self._weight.T
        return torch.ops.mkldnn._linear_pointwise(inputs, self._weight, None, "none", [], "")


def product(left: Tensor, right: Tensor) -> Tensor:
    return Factor(right).after(left)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if not _IN_BF16.get():
        return nn.functional.linear(inputs, weight, bias)
    outputs = product(inputs.flatten(0, -2), weight.T).unflatten(0, inputs.shape[:-1])
    return outputs if bias is None else outputs + bias


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


def _converted(matrix: Tensor) -> Tensor:
    if matrix.stride(-2) == 1 != matrix.stride(-1):  # a transposed view, which is slow to copy as it stands
        return _converted(matrix.mT).mT
    rows, columns = (-size % max(16, 2 ** (size.bit_length() - 4)) for size in matrix.shape[-2:])
    matrix = matrix.to(torch.bfloat16)
    return nn.functional.pad(matrix, (0, columns, 0, rows)) if rows or columns else matrix
