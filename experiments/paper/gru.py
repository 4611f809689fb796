"""A bidirectional `nn.GRU` over packed sentences, with a faster route on the CPU that gives the same values.

There, torch's own makes a gradient as large as the whole batch for every step.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from polarized_vae.support.devices import on
from polarized_vae.text.sequences import Layout


def last_states(gru: nn.GRU, inputs: Tensor, layout: Layout) -> Tensor:
    """The top layer's: [directions, sentences, hidden]."""
    if not inputs.is_cpu:
        with torch.autocast(
            inputs.device.type, enabled=False
        ):  # cuDNN would use float16, with no loss scaling
            _, states = gru(PackedSequence(inputs, torch.from_numpy(layout.sizes)))
        return states[-2:, on(inputs.device, np.argsort(layout.order))]
    mirrored, sizes = torch.from_numpy(layout.mirrored()), layout.sizes.tolist()
    for layer in range(gru.num_layers):
        forward = _one_way(inputs, sizes, *gru.all_weights[2 * layer])
        backward = _one_way(inputs.index_select(0, mirrored), sizes, *gru.all_weights[2 * layer + 1])
        inputs = torch.cat([forward, backward.index_select(0, mirrored)], 1)
    ends = torch.from_numpy(layout.ends())
    return torch.stack([forward.index_select(0, ends), backward.index_select(0, ends)])


def _one_way(
    inputs: Tensor, sizes: list[int], w_input: Tensor, w_hidden: Tensor, b_input: Tensor, b_hidden: Tensor
) -> Tensor:
    size = w_hidden.shape[1]
    state, states = inputs.new_zeros(sizes[0], size), []
    for projected in nn.functional.linear(inputs, w_input, b_input).split(sizes):
        state = state[: len(projected)]
        word_gates, word = projected.split([2 * size, size], 1)
        past_gates, past = nn.functional.linear(state, w_hidden, b_hidden).split([2 * size, size], 1)
        reset, update = (word_gates + past_gates).sigmoid().chunk(2, 1)
        state = word.addcmul(reset, past).tanh().lerp(state, update)
        states.append(state)
    return torch.cat(states)
