"""Batches of anchors, positives and negatives for a `DataLoader`."""

import logging
from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from torch import Tensor
from torch.utils.data import Sampler

from polarized_vae.criteria import Relation
from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.proximity import Gaussian
from polarized_vae.support.errors import InputError, require_at_least

logger = logging.getLogger(__name__)

Rows = TypeVar("Rows", Tensor, Gaussian)


class ProximityBatchSampler(Sampler[list[int]]):
    """A `batch_sampler`: up to `batch_size` anchors, then a positive of each, then `negatives` of each.

    In an epoch, every example that has a positive and a negative is an anchor once; a warning counts the
    others. Epochs differ, and follow from `seed`.
    """

    def __init__(self, relation: Relation, batch_size: int = 64, negatives: int = 4, seed: int = 0) -> None:
        require_at_least(1, "batch_size", batch_size)
        require_at_least(1, "negatives", negatives)
        self.relation, self.batch_size, self.negatives = relation, batch_size, negatives
        self.seed, self.epoch = seed, 0
        anchors, rng = np.flatnonzero(relation.positives.counts), np.random.default_rng(seed)
        # Where negatives are so rare that a later draw finds none, an anchor falls back on this one.
        self._spare = np.full(len(relation), -1)
        listed = relation.hard_negatives.draw(anchors, rng)
        self._spare[anchors] = np.where(listed >= 0, listed, relation.draw_negatives(anchors, 1, rng)[:, 0])
        self._anchors = AnchorSampler(np.flatnonzero(self._spare >= 0))
        if not len(self._anchors.examples):
            raise InputError("No example has both a positive and a negative. Mine by another criterion.")
        if left_out := len(relation) - len(self._anchors.examples):
            logger.warning("%d examples lack a positive or a negative, so they are never anchors.", left_out)

    def __len__(self) -> int:
        return -(-len(self._anchors.examples) // self.batch_size)

    def __iter__(self) -> Iterator[list[int]]:
        rng = np.random.default_rng([self.seed, self.epoch])
        self.epoch += 1
        for anchors in self._anchors.batches(len(self), rng):
            positives = self.relation.positives.draw(anchors, rng)
            negatives = self.relation.draw_negatives(anchors, self.negatives, rng)
            negatives = np.where(negatives >= 0, negatives, self._spare[anchors, None])
            yield np.concatenate([anchors, positives, negatives.ravel()]).tolist()

    def split(self, codes: Rows) -> tuple[Rows, Rows, Rows]:
        """A batch's codes as the loss takes them: [n, d], [n, d] and [n, negatives, d]."""
        if isinstance(codes, Gaussian):
            parts = zip(self.split(codes.mean), self.split(codes.log_variance), strict=True)
            anchors, positives, negatives = (Gaussian(*part) for part in parts)
            return anchors, positives, negatives
        count, extra = divmod(len(codes), 2 + self.negatives)
        if extra:
            raise InputError(
                f"{len(codes)} rows are not a batch of this sampler, which has {2 + self.negatives} for "
                "each anchor. Give the codes of the whole batch."
            )
        return codes[:count], codes[count : 2 * count], codes[2 * count :].unflatten(0, (count, -1))
