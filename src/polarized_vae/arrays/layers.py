"""An encoder and a decoder for arrays [channels, *grid].

`conv` halves a grid of one or two axes until it is small, and then goes on as `mlp` does.
"""

import math
from itertools import pairwise

import numpy as np
from torch import Tensor, nn

from polarized_vae.arrays.stack import Stack
from polarized_vae.config import DecoderConfig, EncoderConfig

# An array weighs in the loss as this many independent numbers, whatever its size: so one KL weight and
# one proximity weight suit a short vector and a large image alike.
COUNTED_NUMBERS = 200
_SMALL_GRID = 6  # places along the longest axis
_WIDEST = 4  # times the first layer's channels
_CONVOLUTIONS = {1: (nn.Conv1d, nn.ConvTranspose1d), 2: (nn.Conv2d, nn.ConvTranspose2d)}

Shape = tuple[int, ...]


def pyramid(shape: Shape, config: EncoderConfig | DecoderConfig) -> list[Shape]:
    """`shape`, and what each convolution makes of it."""
    shapes = [shape]
    while config.kind == "conv" and max(shapes[-1][1:]) > _SMALL_GRID:
        channels = config.embedding_size * min(2 ** (len(shapes) - 1), _WIDEST)
        shapes.append((channels, *(-(-side // 2) for side in shapes[-1][1:])))
    return shapes


def weight_count(shape: Shape, config: EncoderConfig | DecoderConfig) -> int:
    """About how many weights these layers have, without making them."""
    shapes = pyramid(shape, config)
    convolutions = sum(large[0] * small[0] * 4 ** (len(shape) - 1) for large, small in pairwise(shapes))
    return convolutions + config.hidden_size * (math.prod(shapes[-1]) + 2 * config.hidden_size)


class ArrayEncoder(nn.Module):
    def __init__(self, config: EncoderConfig, shape: Shape) -> None:
        super().__init__()
        shapes, self.output_size = pyramid(shape, config), config.hidden_size
        self.layers = nn.Sequential()
        for large, small in pairwise(shapes):
            self.layers.extend([_CONVOLUTIONS[len(shape) - 1][0](large[0], small[0], 3, 2, 1), nn.ReLU()])
        self.layers.append(nn.Flatten())
        self.layers.extend(_dense(math.prod(shapes[-1]), config.hidden_size, config.hidden_size))

    def forward(self, arrays: Stack) -> Tensor:
        return self.layers(arrays.tensor(next(self.parameters()).device).nan_to_num())


class ArrayDecoder(nn.Module):
    def __init__(self, config: DecoderConfig, latent_size: int, shape: Shape) -> None:
        super().__init__()
        shapes, self._window = pyramid(shape, config), (slice(None), *map(slice, shape))
        self.layers = nn.Sequential(
            nn.Dropout(config.code_dropout),
            *_dense(latent_size, config.hidden_size, config.hidden_size),
            nn.Dropout(config.dropout),
            nn.Linear(config.hidden_size, math.prod(shapes[-1])),
            nn.Unflatten(1, shapes[-1]),
        )
        for small, large in pairwise(reversed(shapes)):
            self.layers.extend([nn.ReLU(), _CONVOLUTIONS[len(shape) - 1][1](small[0], large[0], 4, 2, 1)])

    def forward(self, codes: Tensor, arrays: Stack, rng: np.random.Generator) -> Tensor:
        """Negative log-likelihood under a unit Laplace distribution, less its constant, per example.

        Where the codes leave something open, this gives its median, which is sharper than a Gaussian's mean.
        """
        errors = self.write(codes) - arrays.tensor(codes.device)
        return COUNTED_NUMBERS * errors.nan_to_num().abs().mean()  # a table's missing cell counts as no error

    def write(self, codes: Tensor) -> Tensor:
        """[codes, *shape]. Doubling overshoots a side that was odd, so the grid is cropped."""
        return self.layers(codes)[self._window].float()


def _dense(*sizes: int) -> list[nn.Module]:
    blocks = ((nn.Linear(one, other), nn.LayerNorm(other), nn.SiLU()) for one, other in pairwise(sizes))
    return [layer for block in blocks for layer in block]
