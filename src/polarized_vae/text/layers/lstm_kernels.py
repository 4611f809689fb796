"""The element-wise half of an LSTM step, fused into one pass over memory. Gates are in torch's order."""

import os
from collections.abc import Callable
from threading import Lock

import numba
import numpy as np
from numba import prange

from polarized_vae.support.jit import njit

# Only fused multiply-adds are allowed. With reordering, freshly compiled kernels round differently from
# cached ones, so a seed would not repeat; and with NaN assumed away, a diverged run would not be seen.
_FAST = {"contract"}
_inline = numba.njit(inline="always", fastmath=_FAST, error_model="numpy")

f32 = np.float32
_ONE, _HALF = f32(1), f32(0.5)
_SATURATED = f32(7.62)  # where the approximant below reaches 1

# Numba's workqueue, the usual threading layer on macOS, aborts the process if two threads enter it.
_TURN = Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_TURN.acquire, after_in_parent=_TURN.release, after_in_child=_TURN.release)


def _kernel(function: Callable[..., None]) -> Callable[..., None]:
    compiled = njit(parallel=True, fastmath=_FAST, error_model="numpy")(function)

    def in_turn(*arguments: object) -> None:
        with _TURN:
            compiled(*arguments)

    return in_turn


@_inline
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, cut at 11 terms: right to 1e-6, and unlike libm's, it vectorises."""
    x = _SATURATED if x > _SATURATED else x
    x = -_SATURATED if x < -_SATURATED else x
    s = x * x
    above = f32(64324260) + s * (f32(675675) + s * (f32(2145) + s))
    below = f32(413513100) + s * (f32(7567560) + s * (f32(45045) + s * f32(66)))
    above = f32(13749310575) + s * (f32(1964187225) + s * above)
    below = f32(13749310575) + s * (f32(6547290750) + s * below)
    return x * above / below


@_kernel
def forward_step(
    recurrent: np.ndarray,  # [directions, rows, 4 hidden] the last hidden state, projected
    inputs: np.ndarray,  # [directions, distinct, 4 hidden]
    tokens: np.ndarray,  # [directions, tokens] rows of `inputs`
    gates: np.ndarray,  # [directions, tokens, 4 hidden] written
    cells: np.ndarray,  # [directions, tokens, hidden] written
    hidden: np.ndarray,  # [directions, tokens, hidden] written
    start: int,  # this step's first token
    before: int,  # the last step's first token; equal to `start` at the first step
) -> None:
    directions, rows, _ = recurrent.shape
    size = hidden.shape[2]
    for task in prange(directions * rows):
        d, row = np.int64(task) // rows, np.int64(task) % rows
        source, word, gate = recurrent[d, row], inputs[d, tokens[d, start + row]], gates[d, start + row]
        i, f, g, o = gate[:size], gate[size : 2 * size], gate[2 * size : 3 * size], gate[3 * size :]
        cell, state, old = cells[d, start + row], hidden[d, start + row], cells[d, before + row]
        for k in range(4 * size):
            gate[k] = _HALF * (source[k] + word[k])
        for k in range(size):
            g[k] += g[k]
        for k in range(4 * size):
            gate[k] = _HALF + _HALF * _tanh(gate[k])  # sigmoid(x) = (1 + tanh(x / 2)) / 2
        for k in range(size):
            g[k] += g[k] - _ONE
            cell[k] = i[k] * g[k]
        if before != start:
            for k in range(size):
                cell[k] += f[k] * old[k]
        for k in range(size):
            state[k] = o[k] * _tanh(cell[k])


@_kernel
def backward_step(
    from_later: np.ndarray,  # [directions, later rows, hidden] gradient through the next step
    from_above: np.ndarray,  # [directions, tokens, hidden] gradient of the outputs
    cell_gradients: np.ndarray,  # [directions, all rows, hidden] carried from step to step
    gates: np.ndarray,  # activations on entry, their inputs' gradients on return
    cells: np.ndarray,
    rows: int,
    start: int,
    before: int,
) -> None:
    directions, _, size = cells.shape
    has_past = _ONE if before != start else f32(0)
    for task in prange(directions * rows):
        d, row = np.int64(task) // rows, np.int64(task) % rows
        gate, carried, above = gates[d, start + row], cell_gradients[d, row], from_above[d, start + row]
        i, f, g, o = gate[:size], gate[size : 2 * size], gate[2 * size : 3 * size], gate[3 * size :]
        cell, old = cells[d, start + row], cells[d, before + row]
        continues = row < from_later.shape[1]
        later = from_later[d, row] if continues else above
        share = _ONE if continues else f32(0)
        for k in range(size):
            state, squashed, out = above[k] + share * later[k], _tanh(cell[k]), o[k]
            carried[k] += state * out * (_ONE - squashed * squashed)
            o[k] = state * squashed * out * (_ONE - out)
        for k in range(size):
            gradient, admitted, candidate = carried[k], i[k], g[k]
            i[k] = gradient * candidate * admitted * (_ONE - admitted)
            g[k] = gradient * admitted * (_ONE - candidate * candidate)
        for k in range(size):
            gradient, kept = carried[k], f[k]
            f[k] = has_past * gradient * old[k] * kept * (_ONE - kept)
            carried[k] = gradient * kept


@_kernel
def sum_by_token(values: np.ndarray, tokens: np.ndarray, sums: np.ndarray) -> None:
    """sums[d, tokens[d, t]] += values[d, t], in a fixed order."""
    for d in prange(values.shape[0]):
        for t in range(values.shape[1]):
            total, value = sums[d, tokens[d, t]], values[d, t]
            for k in range(values.shape[2]):
                total[k] += value[k]
