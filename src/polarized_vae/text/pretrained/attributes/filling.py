"""A beam search that copies a draft, and chooses tokens only in its gaps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.attributes.decoder import Infiller
from polarized_vae.text.pretrained.attributes.drafts import Draft
from polarized_vae.text.pretrained.sentences import Ids
from polarized_vae.text.pretrained.token_choice import log_softmax, nucleus_sample

_ROWS = 64  # hypotheses decoded together
_SPARE_TOKENS = 3  # a fill may be this much longer than what it replaces
_BLANK_TOKENS = 64
_TOKENS_AFTER = 2  # that are scored after the last gap: the rest are copies, which cost nothing

# A fill earns nats for its token that is nearest to the masked ones. Opposites are near each other.
_NEARNESS_BONUS, _NEAR = 6.0, 0.5  # at this cosine or above


class Job(NamedTuple):
    draft: Draft
    codes: Tensor
    costs: np.ndarray | None = None  # [writable tokens] nats for writing each in a gap


class Filled(NamedTuple):
    text: str
    surprise: float  # the infiller's negative log-probability
    distance: float  # of the fills from what they replace: 0 to 1 for each gap


class _Hypothesis(NamedTuple):
    job: int
    ahead: Ids  # tokens to copy before the next gap
    fills: tuple[Ids, ...] = ()  # of the closed gaps
    fill: Ids = ()  # of the open one
    nearness: float = 0.0  # of the open one
    distance: float = 0.0
    surprise: float = 0.0
    total: float = 0.0  # what the beam minimises
    last: int = -1


@torch.no_grad()
def fill_gaps(
    infiller: Infiller, jobs: Sequence[Job], width: int, decoding: Decoding, generator: torch.Generator
) -> list[list[Filled]]:
    """For each job, `width` ways to fill its draft at most, best first."""
    size = max(1, _ROWS // width)
    parts = (jobs[start : start + size] for start in range(0, len(jobs), size))
    return [own for part in parts for own in _Search(infiller, part, width, decoding, generator).run()]


class _Search:
    def __init__(
        self,
        infiller: Infiller,
        jobs: Sequence[Job],
        width: int,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> None:
        self._infiller, self._jobs, self._width = infiller, jobs, width
        self._decoding, self._generator = decoding, generator
        drafts, self._writable = [job.draft for job in jobs], infiller.writable.cpu().numpy()
        self._pieces = [
            [*own[:-1], (*own[-1], infiller.end)[:_TOKENS_AFTER]] for own in (each.pieces for each in drafts)
        ]
        copied = [infiller.opening[0], *(token for draft in drafts for token in draft.source.ids)]
        extra = np.setdiff1d(copied, self._writable)
        self._column = {token: at for at, token in enumerate([*self._writable.tolist(), *extra.tolist()])}
        self._steps = infiller.start(
            infiller.draft_prompt(torch.stack([job.codes for job in jobs]), drafts), extra
        )
        self._removed = [draft.removed for draft in drafts]
        self._nearness = {ids: self._near(ids) for ids in {ids for own in self._removed for ids in own}}

    def _near(self, removed: Ids) -> np.ndarray:
        """[writable tokens] from 0 to 1."""
        if not removed:
            return np.zeros(len(self._writable), np.float32)
        cosines = self._infiller.writable_embeddings @ self._infiller.embeddings.of(removed).T
        return (cosines.max(1) / _NEAR).clip(0, 1)

    def run(self) -> list[list[Filled]]:
        infiller, count = self._infiller, len(self._jobs)
        for token in infiller.opening[:-1]:
            self._steps.logits(np.full(count, token))
        alive = [_Hypothesis(at, own[0], last=infiller.opening[-1]) for at, own in enumerate(self._pieces)]
        finished: list[list[_Hypothesis]] = [[] for _ in range(count)]
        while alive:
            surprises = -log_softmax(self._steps.logits(np.array([own.last for own in alive])))
            grown = [(new, row) for row, own in enumerate(alive) for new in self._grown(own, surprises[row])]
            room, kept = [self._width - len(own) for own in finished], []
            for new, row in sorted(grown, key=lambda pair: (pair[0].job, pair[0].total)):
                if room[new.job] > 0:
                    room[new.job] -= 1
                    if new.ahead or len(new.fills) < len(self._removed[new.job]):
                        kept.append((new, row))
                    else:
                        finished[new.job].append(new)
            rows = [row for _, row in kept]
            if rows and rows != list(range(len(alive))):
                self._steps.keep(np.array(rows))
            alive = [new for new, _ in kept]
        return [list(map(self._spelt, sorted(own, key=lambda each: each.total))) for own in finished]

    def _grown(self, own: _Hypothesis, surprises: np.ndarray) -> Iterator[_Hypothesis]:
        def after(token: int, cost: float | None = None) -> _Hypothesis:
            surprise = float(surprises[self._column[token]])
            total = own.total + (surprise if cost is None else cost)
            return own._replace(surprise=own.surprise + surprise, total=total, last=token)

        if own.ahead:
            yield after(own.ahead[0])._replace(ahead=own.ahead[1:])
            return
        job, removed = self._jobs[own.job], self._removed[own.job][len(own.fills)]
        closing, *ahead = self._pieces[own.job][len(own.fills) + 1]
        nearness = self._nearness[removed]
        costs = surprises[: len(nearness)] - _NEARNESS_BONUS * (nearness - own.nearness).clip(0)
        costs += 0 if job.costs is None else job.costs
        costs[[self._column[self._infiller.end], *np.flatnonzero(self._writable == closing)]] = np.inf
        if not own.fill:
            costs[~self._infiller.starts_word] = np.inf
        if len(own.fill) >= (len(removed) + _SPARE_TOKENS if job.draft.source.ids else _BLANK_TOKENS):
            costs[:] = np.inf
        costs = np.append(costs, surprises[self._column[closing]])
        for column in self._chosen(costs):
            if column < len(nearness):
                token, nearest = int(self._writable[column]), max(own.nearness, float(nearness[column]))
                yield after(token, float(costs[column]))._replace(fill=(*own.fill, token), nearness=nearest)
            else:
                yield after(closing)._replace(
                    ahead=tuple(ahead),
                    fills=(*own.fills, own.fill),
                    fill=(),
                    nearness=0.0,
                    distance=own.distance + bool(removed) * (1 - own.nearness),
                )

    def _chosen(self, costs: np.ndarray) -> list[int]:
        if temperature := self._decoding.temperature:
            scaled = torch.from_numpy((costs.min() - costs) / temperature)
            return nucleus_sample(scaled, self._decoding.top_p, self._generator).tolist()
        best = np.argpartition(costs, min(self._width, len(costs) - 1))[: self._width]
        return best[np.isfinite(costs[best])].tolist()

    def _spelt(self, own: _Hypothesis) -> Filled:
        fills = [self._infiller.tokenizer.decode(list(ids)).strip() for ids in own.fills]
        return Filled(self._jobs[own.job].draft.filled(fills), own.surprise, own.distance)
