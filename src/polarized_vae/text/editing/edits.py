"""Which words of a source the editor masks, because they mark another value than the wanted one."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from polarized_vae.model.network import Network
from polarized_vae.model.steering import value_distances
from polarized_vae.proximity import Gaussian
from polarized_vae.text.editing.masked_source import lengths_without_stop
from polarized_vae.text.sequences import UNKNOWN, Sequences

# Evidence in nats, chosen on Yelp dev: always masked, masked without ranking, and masked in some beams.
_CERTAIN, _LIKELY, _POSSIBLE = 2.5, 1.2, 0.4
_TOLERATED = 1.0  # evidence allowed in an output, for weak markers such as "when"
_MOST_OPTIONAL = 4  # words
_REACHES = (0.25, 3.0)
_MOVED = 1e-3  # a code differs this little from itself in another batch


@dataclass(frozen=True)
class Edits:
    sources: Sequences
    hidden: np.ndarray  # [sources, longest]
    barred: np.ndarray  # [sources, longest] the hidden words that may not be written either

    @property
    def lengths(self) -> np.ndarray:
        return self.sources.lengths

    def __len__(self) -> int:
        return len(self.sources)

    def select(self, rows: np.ndarray) -> Self:
        width = self.lengths[rows].max(initial=1)
        return type(self)(self.sources.select(rows), self.hidden[rows, :width], self.barred[rows, :width])

    def barred_ids(self) -> np.ndarray:
        return np.where(self.barred, self.sources.ids[self.sources.places()[0]], UNKNOWN)


class MarkerEvidence(NamedTuple):
    sources: Sequences
    evidence: (
        np.ndarray
    )  # [sources, longest] against the wanted values, growing with the strength of steering
    reach: dict[str, np.ndarray]  # by subspace: 1 at the prototype, more beyond it, less short of it
    wanted: dict[str, np.ndarray]  # by subspace: the number of the value asked for, or -1 to keep the own

    @classmethod
    @torch.no_grad()
    def of(cls, codes: Tensor, sources: Sequences, network: Network) -> Self:
        """Evidence comes only from the subspaces whose code differs from the source's own."""
        evidence, reaches, asked = np.zeros(sources.places()[0].shape), {}, {}
        filled = np.flatnonzero(sources.lengths)
        sizes = [subspace.config.size for subspace in network.by_name.values()]
        for (name, subspace), code in zip(network.by_name.items(), codes.split(sizes, 1), strict=True):
            if name not in network.decoder.markers or not len(filled):
                continue
            own = Gaussian(*(part.cpu() for part in subspace(sources.select(filled))))
            wanted = value_distances(subspace, own._replace(mean=code[filled])).argmin(1)
            prototypes = subspace.prototypes[0].cpu()[wanted]
            reach = (code[filled] * prototypes).sum(1) / prototypes.square().sum(1).clamp(min=1e-9)
            reaches[name], asked[name] = np.ones(len(sources)), np.full(len(sources), -1)
            moved = ((code[filled] - own.mean).abs().amax(1) > _MOVED).numpy()
            reaches[name][filled[moved]] = reach.clamp(*_REACHES).numpy()[moved]
            asked[name][filled[moved]] = wanted.numpy()[moved]
            against = network.decoder.markers[name].against(sources.select(filled), asked[name][filled])
            against *= np.sqrt(reaches[name][filled])[:, None]
            evidence[filled] = np.maximum(evidence[filled], against)
        return cls(sources, evidence, reaches, asked)

    def left_in(self, outputs: Sequences, owners: np.ndarray, network: Network) -> np.ndarray:
        """[outputs] the evidence against the wanted values that each still holds."""
        left = np.zeros(len(outputs))
        for name, wanted in self.wanted.items():
            against = network.decoder.markers[name].against(outputs, wanted[owners])
            left += (against - _TOLERATED).clip(0).sum(1)
        return left

    def likeliest(self) -> Edits:
        strongest = (self.evidence == self.evidence.max(1, keepdims=True)) & (self.evidence >= _POSSIBLE)
        return Edits(self.sources, strongest | (self.evidence >= _LIKELY), self.evidence >= _CERTAIN)

    def masks_to_try(self) -> tuple[np.ndarray, Edits]:
        """Each mask's source, and the masks: more and more markers, alone or with a neighbouring word."""
        certain, real = self.evidence >= _CERTAIN, self.sources.places()[1]
        ranks = (-np.where(certain, 0, self.evidence)).argsort(1, kind="stable").argsort(1)
        masks = [
            certain | (ranks < count) & (self.evidence >= _POSSIBLE) for count in range(_MOST_OPTIONAL + 1)
        ]
        inner = real & (np.arange(real.shape[1]) < lengths_without_stop(self.sources)[:, None])
        for mask in masks[:2]:
            padded = np.pad(mask, ((0, 0), (1, 1)))
            masks += [mask | padded[:, 2:] & inner, mask | padded[:, :-2] & inner]
        owners = np.tile(np.arange(len(real)), len(masks))
        distinct = np.unique(np.column_stack([owners, np.concatenate(masks)]), axis=0)
        owners, hidden = distinct[:, 0], distinct[:, 1:] > 0
        return owners, Edits(self.sources.select(owners), hidden, certain[owners])
