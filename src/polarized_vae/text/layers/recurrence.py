"""`nn.LSTM` over packed sentences, with a faster route on the CPU that gives the same values."""

import os
import threading
from contextlib import suppress
from itertools import accumulate
from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from polarized_vae.text.layers.lstm_kernels import backward_step, forward_step, sum_by_token
from polarized_vae.text.layers.products import Factor, linear, product
from polarized_vae.text.sequences import Packed

_threads_lost = False
_shared = threading.local()  # as numba's own count is


def _note_fork() -> None:
    """numba ends a forked process that runs a parallel kernel, if its parent had started OpenMP."""
    global _threads_lost
    with suppress(ValueError):  # no threads were started
        _threads_lost = numba.threading_layer() == "omp"


if os.name == "posix":
    os.register_at_fork(after_in_child=_note_fork)


def uses_kernels(inputs: Tensor) -> bool:
    """An accelerator has a fused LSTM of its own. `benchmarks/README.md` says what the kernels gain."""
    return inputs.is_cpu and not _threads_lost


def final_states(
    lstm: nn.LSTM, embedding: nn.Module, batch: Packed, mirrored: Tensor, ends: Tensor
) -> Tensor:
    """The last state of both directions, for each sentence: [sentences, 2 hidden]."""
    words = embedding(batch.words)
    if not uses_kernels(words):
        states = _fused(lstm, words[batch.tokens], batch.sizes)
        forward, backward = states.chunk(2, dim=1)
        return torch.cat([forward[ends], backward[mirrored[ends]]], dim=1)
    w_input, w_hidden, b_input, b_hidden = (torch.stack(pair) for pair in zip(*_weights(lstm), strict=True))
    inputs = product(words.expand(2, -1, -1), w_input.mT) + (b_input + b_hidden)[:, None]
    tokens = torch.stack([batch.tokens, batch.tokens[mirrored]])
    states = _Recurrence.apply(inputs, w_hidden, None, None, tokens, batch.sizes)
    return states.index_select(1, ends).transpose(0, 1).flatten(1)


def all_states(
    lstm: nn.LSTM, embedding: nn.Embedding, batch: Packed, context: Tensor, rows: Tensor, initial: Tensor
) -> Tensor:
    """Every state of a one-way LSTM whose input is a word joined to its row's context: [tokens, hidden]."""
    return states_over(lstm, embedding(batch.words), batch.tokens, batch.sizes, context, rows, initial)


def states_over(
    lstm: nn.LSTM,
    words: Tensor,
    tokens: Tensor | None,
    sizes: list[int],
    context: Tensor,
    rows: Tensor,
    initial: Tensor,
) -> Tensor:
    """As `all_states`, over the vectors `words[tokens]`, or over `words` as they stand."""
    if not uses_kernels(words):
        inputs = torch.cat([words if tokens is None else words[tokens], context[rows]], dim=1)
        return _fused(lstm, inputs, sizes, initial[None].float())
    w_input, w_hidden, b_input, b_hidden = _weights(lstm)[0]
    w_word, w_context = w_input.split([words.shape[1], context.shape[1]], dim=1)
    inputs = linear(words, w_word)
    by_row = linear(context, w_context, b_input + b_hidden)
    tokens = torch.arange(len(inputs)) if tokens is None else tokens
    return _Recurrence.apply(
        inputs[None], w_hidden[None], initial[None], by_row[None], tokens[None], sizes
    ).squeeze(0)


def _fused(lstm: nn.LSTM, inputs: Tensor, sizes: list[int], initial: Tensor | None = None) -> Tensor:
    """In float32. Autocast would run cuDNN's LSTM in float16, whose gradients underflow unless scaled."""
    state = None if initial is None else (initial, torch.zeros_like(initial))
    with torch.autocast(inputs.device.type, enabled=False):
        return lstm(PackedSequence(inputs.float(), torch.tensor(sizes)), state)[0].data


def _weights(lstm: nn.LSTM) -> list[list[Tensor]]:
    names = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
    suffixes = ("", "_reverse") if lstm.bidirectional else ("",)
    return [[getattr(lstm, name + suffix) for name in names] for suffix in suffixes]


def _share_threads() -> None:
    """The kernels use as many threads as torch does. Starting numba's resets torch's count."""
    threads = torch.get_num_threads()
    # Setting it takes a lock that forked processes share, and one that is killed never gives it back.
    if getattr(_shared, "threads", None) == threads:
        return
    numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
    _shared.threads = threads
    if torch.get_num_threads() != threads:
        torch.set_num_threads(threads)


class _Recurrence(torch.autograd.Function):
    """One matrix product and one fused kernel a step, for all directions at once."""

    @staticmethod
    def forward(
        ctx: Any,
        inputs: Tensor,
        weight: Tensor,
        initial: Tensor | None,
        by_row: Tensor | None,  # [directions, rows, 4 hidden] added to a row's gates at every step
        tokens: Tensor,
        sizes: list[int],
    ) -> Tensor:
        _share_threads()
        directions, count = tokens.shape
        size = weight.shape[2]
        gates = torch.empty(directions, count, 4 * size)
        cells, hidden = torch.empty(directions, count, size), torch.empty(directions, count, size)
        arrays = [tensor.detach().numpy() for tensor in (inputs.contiguous(), tokens, gates, cells, hidden)]
        transposed, state, start, before = Factor(weight.mT.contiguous()), initial, 0, 0
        for rows in sizes:
            if state is None:
                recurrent = torch.zeros(directions, rows, 4 * size)
            else:
                recurrent = transposed.after(state[:, :rows])
            if by_row is not None:
                recurrent += by_row[:, :rows]
            forward_step(recurrent.numpy(), *arrays, start, before)
            state, start, before = hidden[:, start : start + rows], start + rows, start
        ctx.save_for_backward(weight, initial, tokens, gates, cells, hidden)
        ctx.sizes, ctx.input_shape = sizes, inputs.shape
        return hidden

    @staticmethod
    def backward(ctx: Any, from_above: Tensor) -> tuple[Tensor | None, ...]:
        weight, initial, tokens, gates, cells, hidden = ctx.saved_tensors
        torch.autograd.graph.increment_version(gates)  # overwritten below: a second backward must fail
        sizes, (directions, _, size) = ctx.sizes, hidden.shape
        starts = [0, *accumulate(sizes)]
        carried = torch.zeros(directions, sizes[0], size)
        arrays = [tensor.numpy() for tensor in (from_above.contiguous(), carried, gates, cells)]
        from_later, factor = torch.empty(directions, 0, size), Factor(weight)
        row_gradient = torch.zeros(directions, sizes[0], 4 * size) if ctx.needs_input_grad[3] else None
        for step in reversed(range(len(sizes))):
            backward_step(from_later.numpy(), *arrays, sizes[step], starts[step], starts[max(step - 1, 0)])
            of_step = gates[:, starts[step] : starts[step + 1]]
            if row_gradient is not None:
                row_gradient[:, : sizes[step]].add_(of_step)
            if step or initial is not None:
                from_later = factor.after(of_step)

        previous = np.arange(sizes[0], starts[-1]) - np.repeat(np.array(sizes[:-1], np.int64), sizes[1:])
        weight_gradient = product(gates[:, sizes[0] :].mT, hidden.index_select(1, torch.from_numpy(previous)))
        if initial is not None:
            weight_gradient.baddbmm_(gates[:, : sizes[0]].mT, initial)
        input_gradient = torch.zeros(ctx.input_shape)
        sum_by_token(gates.numpy(), tokens.numpy(), input_gradient.numpy())
        return (
            input_gradient,
            weight_gradient,
            None if initial is None else from_later,
            row_gradient,
            None,
            None,
        )
