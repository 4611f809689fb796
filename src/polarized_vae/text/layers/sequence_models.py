"""The LSTM or Transformer that reads a pointer decoder's output so far. The code joins every input."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, scaled_dot_product_attention

from polarized_vae.support.devices import on
from polarized_vae.text.layers.basic import remembering_lstm
from polarized_vae.text.layers.recurrence import states_over
from polarized_vae.text.sequences import Layout

_LAYERS, _HEADS, _POSITIONS = 2, 4, 128


class CausalLSTM(nn.Module):
    def __init__(self, input_size: int, latent_size: int, size: int) -> None:
        super().__init__()
        self.first_state = nn.Linear(latent_size, size)
        self.lstm = remembering_lstm(input_size + latent_size, size, bidirectional=False)

    def forward(self, inputs: Tensor, codes: Tensor, layout: Layout) -> Tensor:
        """A state for each token of `layout`."""
        ordered, rows = codes.index_select(0, on(codes.device, layout.order)), on(codes.device, layout.row)
        first = self.first_state(ordered).tanh()
        return states_over(self.lstm, inputs, None, layout.sizes.tolist(), ordered, rows, first)

    def start(self, codes: Tensor) -> Tensor:
        """What is carried from step to step, with a row for each code."""
        hidden = self.first_state(codes).tanh()
        return torch.stack([hidden, torch.zeros_like(hidden)], 1)

    def step(self, inputs: Tensor, codes: Tensor, carried: Tensor) -> tuple[Tensor, Tensor]:
        state = torch.lstm_cell(torch.cat([inputs, codes], 1), carried.unbind(1), *self.lstm.parameters())
        return state[0], torch.stack(state, 1)


class _Block(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, 3 * size))
        self.merge = nn.Linear(size, size)
        self.feed = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, size), nn.GELU(), nn.Linear(size, size))

    def finish(self, states: Tensor, attended: Tensor) -> Tensor:
        states = states + self.merge(attended)
        return states + self.feed(states)


class CausalTransformer(nn.Module):
    """Has the methods of `CausalLSTM`."""

    def __init__(self, input_size: int, latent_size: int, size: int) -> None:
        super().__init__()
        self.read, self.code = nn.Linear(input_size, size), nn.Linear(latent_size, size)
        self.positions = nn.Embedding(_POSITIONS, size)
        nn.init.normal_(self.positions.weight, std=0.3)
        self._blocks = [_Block(size) for _ in range(_LAYERS)]
        self.blocks, self.norm = nn.ModuleList(self._blocks), nn.LayerNorm(size)

    def forward(self, inputs: Tensor, codes: Tensor, layout: Layout) -> Tensor:
        device, steps = codes.device, len(layout.sizes)
        cells = on(device, layout.sentence * steps + layout.step)
        states = self.read(inputs) + embedding(on(device, layout.sentence), self.code(codes))
        states = states + self.positions(on(device, layout.step.clip(max=_POSITIONS - 1)))
        for block in self._blocks:
            projected = block.project(states)
            grid = projected.new_zeros(len(codes) * steps, projected.shape[1]).index_copy(0, cells, projected)
            queries, keys, values = grid.view(len(codes), steps, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
            attended = scaled_dot_product_attention(queries, keys, values, is_causal=True)
            states = block.finish(
                states, attended.transpose(1, 2).flatten(0, 1).flatten(1).index_select(0, cells)
            )
        return self.norm(states)

    def start(self, codes: Tensor) -> Tensor:
        """[rows, layers, keys and values, heads, steps, size of a head]"""
        return codes.new_zeros(len(codes), _LAYERS, 2, _HEADS, 0, self.read.out_features // _HEADS)

    def step(self, inputs: Tensor, codes: Tensor, carried: Tensor) -> tuple[Tensor, Tensor]:
        position = self.positions.weight[min(carried.shape[4], _POSITIONS - 1)]
        states, layers = self.read(inputs) + self.code(codes) + position, []
        for block, before in zip(self._blocks, carried.unbind(1), strict=True):
            projected = block.project(states).view(len(states), 3, _HEADS, 1, -1)
            layers.append(torch.cat([before, projected[:, 1:]], 3))
            keys, values = layers[-1].unbind(1)
            attended = scaled_dot_product_attention(projected[:, 0], keys, values)
            states = block.finish(states, attended.flatten(1))
        return self.norm(states), torch.stack(layers, 1)


SEQUENCE_MODELS: dict[str, type[CausalLSTM | CausalTransformer]] = {
    "lstm": CausalLSTM,
    "transformer": CausalTransformer,
}
