"""Groups of near-duplicates, found in one pass."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import torch

from polarized_vae.proximity import Gaussian, Proximity

_ELEMENTS = 2**24  # of the largest [rows, kept rows, size] tensor that a proximity function may make
_BLOCK = 128  # rows


class Match(NamedTuple):
    group: int  # the number of the row that is kept
    distance: float  # to that row


class Groups:
    """A row joins the nearest kept row within the threshold, or else is kept itself.

    So every row is near the one that stands for it. Linking all near pairs would chain unlike rows together.
    """

    def __init__(self, proximity: Proximity, threshold: float) -> None:
        self._proximity, self._threshold = proximity, threshold
        self._kept: list[tuple[list[int], Gaussian]] = []  # in blocks: the rows' numbers and posteriors
        self._by_key: dict[bytes, Match] = {}

    def add(self, numbers: Sequence[int], keys: Sequence[str], posteriors: Gaussian) -> list[Match]:
        """Rows with one key are one group whatever the threshold."""
        found: list[Match] = []
        for start in range(0, len(numbers), _BLOCK):
            part = slice(start, start + _BLOCK)
            found += self._add_block(numbers[part], keys[part], posteriors.at(part))
        return found

    def add_by_key(self, number: int, key: str) -> Match:
        """For a row that has no posterior."""
        return self._by_key.setdefault(_digest(key), Match(number, 0.0))

    def _add_block(self, numbers: Sequence[int], keys: Sequence[str], block: Gaussian) -> list[Match]:
        rows = block.at((slice(None), None))
        least, groups = torch.full([len(numbers)], torch.inf), torch.zeros(len(numbers), dtype=torch.long)
        for kept_numbers, kept in self._kept:
            distances, places = self._proximity(rows, kept.at(None)).min(1)
            groups = torch.where(distances < least, torch.tensor(kept_numbers)[places], groups)
            least = least.minimum(distances)
        within, found, new = self._proximity(rows, block.at(None)).tolist(), [], list[int]()
        for at, earlier in enumerate(zip(least.tolist(), groups.tolist(), strict=True)):
            distance, group = min([earlier, *((within[at][other], numbers[other]) for other in new)])
            near = (
                Match(group, max(distance, 0.0)) if distance <= self._threshold else Match(numbers[at], 0.0)
            )
            found.append(self._by_key.setdefault(_digest(keys[at]), near))
            new += [at] * (found[-1].group == numbers[at])
        self._keep([numbers[at] for at in new], block.at(new))
        return found

    def _keep(self, numbers: list[int], posteriors: Gaussian) -> None:
        if self._kept and self._kept[-1][1].mean.numel() * _BLOCK < _ELEMENTS:
            earlier, last = self._kept.pop()
            numbers, posteriors = earlier + numbers, Gaussian.concatenate([last, posteriors])
        if numbers:
            self._kept.append((numbers, posteriors))


def _digest(key: str) -> bytes:
    return hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=16).digest()
