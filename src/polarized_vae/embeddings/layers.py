"""The network of the recipe `embeddings`: each subspace is a linear map of the vectors."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.arrays import Stack
from polarized_vae.arrays.concepts import Concept
from polarized_vae.model.network import Network

_MOST_EXCLUDED = 64  # directions, and at most about a quarter of all
_MOST_NUMBERS = 2**24  # a sample of the examples is taken beyond this
_NEGLIGIBLE = 1e-6


class Projection(nn.Module):
    """The vectors, without the directions in which the other subspaces' values move them."""

    excluded: Tensor  # [directions, size] orthonormal, or 0

    def __init__(self, size: int) -> None:
        super().__init__()
        self.output_size = size
        self.register_buffer("excluded", torch.zeros(min(_MOST_EXCLUDED, (size + 2) // 4), size))

    def forward(self, vectors: Stack) -> Tensor:
        values = vectors.tensor(self.excluded.device).nan_to_num()
        return values - values @ self.excluded.T @ self.excluded


class NoDecoder(nn.Module):
    def forward(self, codes: Tensor, vectors: Stack, rng: np.random.Generator) -> Tensor:
        return codes.new_zeros(())


@torch.no_grad()
def initialise(network: Network, inputs: Stack, places: Mapping[str, np.ndarray], separate: bool) -> None:
    """Each subspace starts as the vectors' principal components, so training begins from their own angles.

    `places` is each example's value, as `Medium.adapt` has it.
    """
    rows = np.random.default_rng(0).permutation(len(inputs))[: _MOST_NUMBERS // inputs.values.shape[1]]
    sample, places = inputs.select(rows), {name: own[rows] for name, own in places.items()}
    vectors = np.nan_to_num(sample.values[sample.rows].astype(float))
    concepts = {name: _concept(network.by_name[name].config.values, own) for name, own in places.items()}
    for name, subspace in network.by_name.items():
        if separate and (others := [own for other, own in concepts.items() if other != name]):
            # Within its own classes, so that what it shares with a correlated attribute stays.
            within = _within_classes(vectors, places[name]) if name in places else vectors
            covariances = np.vstack([own.covariance(within) for own in others])
            _, strengths, directions = np.linalg.svd(covariances, full_matrices=False)
            found = directions[strengths > _NEGLIGIBLE][: len(subspace.encoder.excluded)]
            subspace.encoder.excluded[: len(found)] = torch.from_numpy(found)
        assert isinstance(subspace.mean, nn.Linear)
        axes = torch.linalg.svd(subspace.encoder(sample), full_matrices=False).Vh[: subspace.config.size]
        for weight in (subspace.mean.weight, subspace.mean.bias, subspace.log_variance.weight):
            weight.zero_()
        subspace.mean.weight[: len(axes)] = axes


def _concept(values: tuple[str, ...] | tuple[float, ...], places: np.ndarray) -> Concept:
    if isinstance(values[0], str):
        return Concept.of_classes(places)
    return Concept.of_numbers(np.where(places >= 0, np.array(values)[places], np.nan))


def _within_classes(vectors: np.ndarray, places: np.ndarray) -> np.ndarray:
    classes = Concept.of_classes(places + 1).targets  # examples with no value are a class too
    return vectors - (classes.T @ vectors / classes.sum(0).clip(1)[:, None])[places + 1]
