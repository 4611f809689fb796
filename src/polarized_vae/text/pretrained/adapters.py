"""Adapters, and a frozen projection with its adapter, in the arithmetic that trains fastest on this CPU."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from polarized_vae.text.layers.int8_products import ROW_MULTIPLE, Int8Weight, in_int8
from polarized_vae.text.layers.products import Bf16Weight, in_bf16


class Adapter(nn.Module):
    """A projection of low rank, added to a frozen one (LoRA: Hu et al. 2022)."""

    def __init__(self, outputs: int, inputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.empty(rank, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
        self.up = nn.Parameter(torch.zeros(outputs, rank))


class AdaptedLinear(nn.Module):
    """Unlike peft's layer, it keeps the frozen weight in 16 or 8 bits too, for fast training on a CPU."""

    def __init__(self, frozen: nn.Linear, adapter: Adapter) -> None:
        super().__init__()
        self.weight, self.bias, self.adapter = frozen.weight, frozen.bias, adapter

    # Both are for the forward and the backward pass.
    @cached_property
    def _bf16_weights(self) -> tuple[Bf16Weight, Bf16Weight]:
        return Bf16Weight(self.weight), Bf16Weight(self.weight.T.contiguous())

    @cached_property
    def _int8_weights(self) -> tuple[Int8Weight, Int8Weight]:
        return Int8Weight(self.weight), Int8Weight(self.weight.T.contiguous())

    def forward(self, inputs: Tensor) -> Tensor:
        down, up = self.adapter.down, self.adapter.up
        if not in_int8() and not in_bf16():
            return functional.linear(inputs, self.weight, self.bias) + inputs @ down.T @ up.T
        weights = self._int8_weights if in_int8() else self._bf16_weights
        outputs = _InLowPrecision.apply(inputs.flatten(0, -2), down, up, self.bias, weights)
        return outputs.unflatten(0, inputs.shape[:-1])


class _InLowPrecision(torch.autograd.Function):
    """It takes and gives float32: attention in bfloat16 is several times slower in the backward pass."""

    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        down: Tensor,
        up: Tensor,
        bias: Tensor | None,
        weights: tuple[Bf16Weight | Int8Weight, ...],
    ) -> Tensor:
        weight, context.transposed = weights
        rows = _operand(inputs, weight)
        down, up = down.to(rows.dtype), up.to(rows.dtype)
        low = rows @ down.T
        context.save_for_backward(rows, low, down, up)
        outputs = weight.linear(rows).addmm_(low, up.T)[: len(inputs)].float()
        return outputs if bias is None else outputs.add_(bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None, None]:
        inputs, low, down, up = context.saved_tensors
        rows = _operand(gradient, context.transposed)
        of_low, of_inputs = rows @ up, None
        if context.needs_input_grad[0]:
            of_inputs = context.transposed.linear(rows).addmm_(of_low, down)[: len(gradient)]
        return of_inputs, of_low.T @ inputs, rows.T @ low, None, None


def _operand(rows: Tensor, weight: Bf16Weight | Int8Weight) -> Tensor:
    if isinstance(weight, Int8Weight):
        return rows
    padded = rows.new_empty(len(rows) + -len(rows) % ROW_MULTIPLE, rows.shape[1], dtype=torch.bfloat16)
    padded[: len(rows)], padded[len(rows) :] = rows, 0
    return padded
