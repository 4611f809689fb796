"""Token by token from a prompt: greedily, sampled or with a beam."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.prompted_decoder import PromptedDecoder
from polarized_vae.text.pretrained.sentences import Ids, padded
from polarized_vae.text.pretrained.token_choice import log_softmax, nucleus_sample

_ROWS = 64  # hypotheses decoded together
_JITTER = 0.8  # nats, the standard deviation of a bias
_SPARE_TOKENS = 16  # an output may be this much longer than one and a half sources
_MOST_TOKENS = 512
_ALONE_TOKENS = 64  # the longest output without a source


class Job(NamedTuple):
    """One output to write."""

    source: Ids
    style: Tensor
    copy_cost: float | np.ndarray = 0.0  # nats for going on copying the source: for any token, or for each
    meaning: Tensor | None = None  # needed only where the source is empty
    jitter: int = 0  # the seed of a fixed bias for each token, which breaks near ties another way. 0: none


class Generated(NamedTuple):
    text: str
    ended: bool
    surprises: list[float]  # of each word, in nats, whatever the copy cost


def generate(
    decoder: PromptedDecoder,
    jobs: Sequence[Job],
    decoding: Decoding = Decoding(),
    generator: torch.Generator | None = None,
) -> list[Generated]:
    return [own[0] for own in beams(decoder, jobs, decoding, generator)]


@torch.no_grad()
def beams(
    decoder: PromptedDecoder, jobs: Sequence[Job], decoding: Decoding, generator: torch.Generator | None
) -> list[list[Generated]]:
    """For each job, every output of its beam, best first."""
    order = sorted(range(len(jobs)), key=lambda at: (len(jobs[at].source), jobs[at].source))
    found: dict[int, list[Generated]] = {}
    for start in range(0, len(order), size := max(_ROWS // decoding.beam, 1)):
        part = order[start : start + size]
        search = _Search(decoder, [jobs[at] for at in part], decoding, generator)
        found |= dict(zip(part, search.run(), strict=True))
    return [found[at] for at in range(len(jobs))]


class _Search:
    """A beam search. Greedy decoding and sampling are its cases with one hypothesis for each job.

    It is in NumPy, because torch's idle threads would take the cores from the 8-bit decoder.
    """

    def __init__(
        self,
        decoder: PromptedDecoder,
        jobs: list[Job],
        decoding: Decoding,
        generator: torch.Generator | None,
    ) -> None:
        self._decoder, self._decoding, self._generator = decoder, decoding, generator
        device, sources = decoder.device, [job.source for job in jobs]
        style, unread = torch.stack([job.style for job in jobs]).to(device), torch.zeros(decoder.meaning_size)
        meaning = torch.stack([unread if job.meaning is None else job.meaning for job in jobs]).to(device)

        writable, own = (
            decoder.writable.cpu().numpy(),
            {ids: decoder.short_lists.of(ids) for ids in set(sources)},
        )
        extra = np.setdiff1d(
            [decoder.opening[-1], *(token for ids in own.values() for token in ids)], writable
        )
        self._tokens = np.concatenate([writable, extra])
        self._barred = np.zeros((len(jobs), len(self._tokens)), np.float32)
        self._barred[:, len(writable) :] = [np.where(np.isin(extra, own[ids]), 0, -np.inf) for ids in sources]
        self._steps = decoder.start(decoder.prompt(meaning, style, decoder.remember(sources)), extra)

        framed, real = padded([(decoder.opening[-1], *ids) for ids in sources], torch.device("cpu"))
        order = np.argsort(self._tokens)
        self._sources, self._real = framed.numpy(), real.numpy()
        self._columns = order[np.searchsorted(self._tokens[order], self._sources)]
        self._costs = np.zeros(self._sources.shape, np.float32)
        for costs, job in zip(self._costs, jobs, strict=True):
            costs[1 : 1 + len(job.source)] = job.copy_cost
        size = decoder.tokenizer.get_vocab_size()
        self._biases = np.array([_biases(job.jitter, size)[self._tokens] for job in jobs])
        self._biases[:, self._tokens == decoder.end] = 0
        self._limits = np.array(
            [
                min(3 * len(ids) // 2 + _SPARE_TOKENS, _MOST_TOKENS) if ids else _ALONE_TOKENS
                for ids in sources
            ]
        )

    def run(self) -> list[list[Generated]]:
        decoder, count = self._decoder, len(self._limits)
        owners, room = np.arange(count), np.full(count, self._decoding.beam)
        ids, surprises = np.tile(decoder.opening, (count, 1)), np.zeros((count, 0))
        finished: list[list[tuple[bool, float, Generated]]] = [[] for _ in range(count)]
        for column in ids.T[:-1]:
            self._steps.logits(column)
        while len(owners):
            scores = log_softmax(self._steps.logits(ids[:, -1]) + self._barred[owners])
            biased = self._with_copy_costs(scores, owners, ids[:, -1:])
            parents, chosen = self._choose(biased, surprises.sum(1), owners, room)
            owners, ids = owners[parents], np.column_stack([ids[parents], self._tokens[chosen]])
            surprises = np.column_stack([surprises[parents], -scores[parents, chosen]])
            done = (ids[:, -1] == decoder.end) | (surprises.shape[1] >= self._limits[owners])
            for row in np.flatnonzero(done):
                output = self._spelt(ids[row, len(decoder.opening) :].tolist(), surprises[row].tolist())
                finished[owners[row]].append((output.ended, -float(surprises[row].mean()), output))
                room[owners[row]] -= 1
            kept, owners, ids, surprises = parents[~done], owners[~done], ids[~done], surprises[~done]
            if len(kept) and not np.array_equal(kept, np.arange(len(scores))):
                self._steps.keep(kept)
        return [[output for *_, output in sorted(own, reverse=True)] for own in finished]

    def _with_copy_costs(self, scores: np.ndarray, owners: np.ndarray, last: np.ndarray) -> np.ndarray:
        """A token costs more where it follows the last one in the source too."""
        rows, places = np.nonzero((self._sources[owners, :-1] == last) & self._real[owners, 1:])
        biased = scores + self._biases[owners]
        biased[rows, self._columns[owners[rows], places + 1]] -= self._costs[owners[rows], places + 1]
        return biased

    def _choose(
        self, scores: np.ndarray, spent: np.ndarray, owners: np.ndarray, room: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The hypotheses that go on, and the place in the short list of each one's next token."""
        decoding, rows = self._decoding, np.arange(len(scores))
        if decoding.temperature:
            scaled = torch.from_numpy(scores - scores.max(1, keepdims=True)).double() / decoding.temperature
            return rows, nucleus_sample(scaled, decoding.top_p, self._generator)[:, 0].numpy()
        if decoding.beam == 1:
            return rows, scores.argmax(1)
        totals, best = scores - spent[:, None], []
        for owner in np.unique(owners):
            own = totals[owners == owner].ravel()
            count = min(room[owner], np.isfinite(own).sum())
            best += [np.argpartition(-own, count - 1)[:count] + np.argmax(owners == owner) * scores.shape[1]]
        return np.divmod(np.concatenate(best), scores.shape[1])

    def _spelt(self, ids: list[int], surprises: list[float]) -> Generated:
        tokenizer, ended = self._decoder.tokenizer, ids[-1] == self._decoder.end
        by_word: list[float] = []
        for token, surprise in zip(ids, surprises, strict=True):
            if not by_word or (tokenizer.id_to_token(token) or "").startswith(("Ġ", "▁")):
                by_word.append(0.0)
            by_word[-1] += surprise
        return Generated(tokenizer.decode(ids).strip(), ended, by_word)


@cache
def _biases(seed: int, size: int) -> np.ndarray:
    return bool(seed) * _JITTER * np.random.default_rng(seed).standard_normal(size, np.float32)
