"""Eq. 4: pull each anchor towards its positive and push it from its negatives."""

from typing import Literal

import torch
from torch import Tensor, nn

from polarized_vae.proximity import Proximity, proximity_named
from polarized_vae.proximity.gaussian import Codes, Gaussian
from polarized_vae.support.errors import InputError, unknown_choice

_LOSSES = ("margin", "infonce")


class ProximityLoss(nn.Module):
    """The mean over anchors of max(0, margin + d(anchor, positive) - mean d(anchor, negatives)).

    `proximity` is d: a name, or a function of two `Gaussian`s that broadcasts. With `loss="infonce"`, it is
    the cross-entropy of finding the positive among the negatives, with the logits -d / `temperature`.
    """

    def __init__(
        self,
        proximity: str | Proximity = "cosine",
        *,
        margin: float = 1.0,
        loss: Literal["margin", "infonce"] = "margin",
        temperature: float = 0.05,
    ) -> None:
        super().__init__()
        if loss not in _LOSSES:
            raise unknown_choice("loss", str(loss), _LOSSES)
        if not (margin >= 0 and temperature > 0):
            raise InputError(
                f"The margin is {margin} and the temperature {temperature}. "
                "Give a margin of 0 or more, and a temperature above 0."
            )
        self.proximity = proximity_named(proximity) if isinstance(proximity, str) else proximity
        self.margin, self.loss, self.temperature = margin, loss, temperature

    def forward(
        self, anchor: Codes, positive: Codes, negatives: Codes, valid: Tensor | None = None
    ) -> Tensor:
        """A scalar, from codes [n, d], [n, d] and [n, m, d].

        `valid` [n, m] says which negatives count; an anchor with none is left out of the mean. Refuses other
        shapes with an `InputError`.
        """
        anchor, positive, negatives = map(Gaussian.of, (anchor, positive, negatives))
        _require_triplets(anchor, positive, negatives, valid)
        to_positive = self._distances(anchor, positive)
        to_negatives = self._distances(anchor.at((slice(None), None)), negatives)
        valid = torch.ones_like(to_negatives, dtype=torch.bool) if valid is None else valid.bool()
        if self.loss == "margin":
            return self._margin_loss(to_positive, to_negatives, valid)
        distances = torch.cat([to_positive[:, None], to_negatives], 1)
        first = torch.zeros(len(valid), dtype=torch.long, device=valid.device)
        return self._infonce_loss(distances, first, nn.functional.pad(valid, (1, 0)))

    def in_batch(self, anchor: Codes, batch: Codes, positives: Tensor, unlike: Tensor) -> Tensor:
        """The same for anchors [n, d] whose positives and negatives are rows of one `batch` [rows, d].

        `positives` [n] is the row of each anchor's positive, and `unlike` [n, rows] marks its negatives.
        """
        anchor, batch = Gaussian.of(anchor), Gaussian.of(batch)
        own, rows = anchor.mean.shape, batch.mean.shape
        fitting = len(own) == len(rows) == 2 and own[1] == rows[1]
        if not (fitting and positives.shape == own[:1] and unlike.shape == (own[0], rows[0])):
            shapes = _shapes(anchor.mean, batch.mean, positives, unlike)
            raise InputError(
                f"The arguments have the shapes {shapes}. Give [n, d], [rows, d], [n], [n, rows]."
            )
        distances = self._distances(anchor.at((slice(None), None)), batch.at(None))
        if self.loss == "margin":
            return self._margin_loss(distances.gather(1, positives[:, None])[:, 0], distances, unlike.bool())
        return self._infonce_loss(distances, positives, unlike.bool())

    def graded(self, left: Codes, right: Codes, grades: Tensor) -> Tensor:
        """Section 2.1's continuous case: of two pairs [n, d], the one with the higher grade [n] is nearer.

        It is a logistic loss, weighted by the gap between the grades, so their unit does not matter.
        """
        left, right = Gaussian.of(left), Gaussian.of(right)
        if left.mean.ndim != 2 or left.mean.shape != right.mean.shape or grades.shape != left.mean.shape[:1]:
            shapes = _shapes(left.mean, right.mean, grades)
            raise InputError(f"The pairs and grades have the shapes {shapes}. Give [n, d], [n, d] and [n].")
        distances = self._distances(left, right)
        gaps = (grades[:, None] - grades).clamp(min=0)
        shares = (gaps / gaps.sum()).nan_to_num().to(distances.dtype).to(distances.device)
        return (shares * nn.functional.softplus((distances[:, None] - distances) / self.temperature)).sum()

    def _margin_loss(self, to_positive: Tensor, to_others: Tensor, valid: Tensor) -> Tensor:
        counts = valid.sum(1)
        to_negative = to_others.masked_fill(~valid, 0).sum(1) / counts.clamp(min=1)
        losses = (self.margin + to_positive - to_negative).relu()
        return losses.masked_fill(counts == 0, 0).sum() / (counts > 0).sum().clamp(min=1)

    def _infonce_loss(self, distances: Tensor, positives: Tensor, valid: Tensor) -> Tensor:
        counted = valid.scatter(1, positives[:, None], True)
        logits = (-distances / self.temperature).masked_fill(~counted, -torch.inf)
        # An anchor with no negative adds 0 to the sum.
        total = nn.functional.cross_entropy(logits, positives, reduction="sum")
        return total / valid.any(1).sum().clamp(min=1)

    def _distances(self, left: Gaussian, right: Gaussian) -> Tensor:
        distances = self.proximity(left, right)
        wanted = torch.broadcast_shapes(left.mean.shape[:-1], right.mean.shape[:-1])
        if not isinstance(distances, Tensor) or distances.shape != wanted:
            found = _shapes(distances) if isinstance(distances, Tensor) else f"a {type(distances).__name__}"
            raise InputError(
                f"The proximity function gave {found} for means of {_shapes(left.mean, right.mean)}. "
                f"Return a tensor {list(wanted)}: reduce the last dimension, and broadcast the others."
            )
        return distances


def _require_triplets(
    anchor: Gaussian, positive: Gaussian, negatives: Gaussian, valid: Tensor | None
) -> None:
    own, others = anchor.mean.shape, negatives.mean.shape
    fitting = len(own) == 2 and positive.mean.shape == own and len(others) == 3
    if not (fitting and others[0] == own[0] and others[1] and others[2] == own[1]):
        raise InputError(
            f"The anchors, positives and negatives have the shapes "
            f"{_shapes(anchor.mean, positive.mean, negatives.mean)}. Give [n, d], [n, d] and [n, m, d]; "
            "for one negative each, negatives[:, None]."
        )
    if valid is not None and valid.shape != (own[0], others[1]):
        raise InputError(f"`valid` has the shape {_shapes(valid)}. Give {[own[0], others[1]]}.")


def _shapes(*tensors: Tensor) -> str:
    return ", ".join(str(list(tensor.shape)) for tensor in tensors)
