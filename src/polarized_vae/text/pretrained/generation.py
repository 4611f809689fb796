"""Token by token from a prompt: greedily, sampled or with a beam."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.decoder import Memory, PretrainedDecoder, Prompt
from polarized_vae.text.pretrained.sentences import Ids, padded, token_ids

_ROWS = 192  # hypotheses decoded together
_RELATIVES = 5  # of each source token, by embedding: its other inflections and letter cases
_SPARE_TOKENS = 16  # an output may be this much longer than one and a half sources
_MOST_TOKENS = 512
_ALONE_TOKENS = 64  # the longest output without a source


class Job(NamedTuple):
    """One output to write."""

    source: Ids
    style: Tensor
    copy_cost: float = 0.0  # nats taken from a token that would go on copying the source
    meaning: Tensor | None = None  # needed only where the source is empty


class Generated(NamedTuple):
    text: str
    ended: bool
    surprises: list[float]  # of each word, in nats, whatever the copy cost


@torch.no_grad()
def generate(
    decoder: PretrainedDecoder,
    jobs: Sequence[Job],
    decoding: Decoding = Decoding(),
    generator: torch.Generator | None = None,
) -> list[Generated]:
    order = sorted(range(len(jobs)), key=lambda at: (len(jobs[at].source), jobs[at].source))
    found: dict[int, Generated] = {}
    for start in range(0, len(order), size := _ROWS // decoding.beam):
        part = order[start : start + size]
        search = _Search(decoder, [jobs[at] for at in part], decoding, generator)
        found |= dict(zip(part, search.run(), strict=True))
    return [found[at] for at in range(len(jobs))]


class _Search:
    """A beam search, of which greedy decoding and sampling are the cases with one hypothesis for each job."""

    def __init__(
        self,
        decoder: PretrainedDecoder,
        jobs: list[Job],
        decoding: Decoding,
        generator: torch.Generator | None,
    ) -> None:
        self._decoder, self._decoding, self._generator = decoder, decoding, generator
        device, sources = decoder.places.device, [job.source for job in jobs]
        style, unread = torch.stack([job.style for job in jobs]).to(device), torch.zeros(decoder.meaning_size)
        meaning = torch.stack([unread if job.meaning is None else job.meaning for job in jobs]).to(device)
        self._prompt = decoder.prompt(meaning, style, decoder.remember(sources))
        self._tokens, self._allowed = _short_lists(decoder, sources)
        self._output = decoder.output_rows(self._tokens)
        self._sources, self._real = padded(
            [(decoder.opening[-1], *ids, decoder.end) for ids in sources], device
        )
        self._costs = meaning.new_tensor([job.copy_cost for job in jobs])
        self._limits = [
            min(3 * len(ids) // 2 + _SPARE_TOKENS, _MOST_TOKENS) if ids else _ALONE_TOKENS for ids in sources
        ]

    def run(self) -> list[Generated]:
        from transformers import DynamicCache, EncoderDecoderCache

        cache: Any = EncoderDecoderCache(DynamicCache(), DynamicCache())
        decoder, prompt, count = self._decoder, self._prompt, len(self._limits)
        owners = torch.arange(count, device=self._tokens.device)
        ids, limits = owners.new_tensor(decoder.opening).expand(count, -1), owners.new_tensor(self._limits)
        surprises, inputs = self._costs.new_zeros(count, 0), ids
        finished: list[list[tuple[bool, float, Generated]]] = [[] for _ in range(count)]
        room = torch.full_like(owners, self._decoding.beam)
        while len(owners):
            logits = functional.linear(decoder.states(inputs, prompt, cache)[:, -1], self._output).float()
            scores = logits.masked_fill(~self._allowed[owners], -torch.inf).log_softmax(1)
            parents, chosen = self._choose(
                scores - self._copying(owners, ids), surprises.sum(1), owners, room
            )
            owners, ids = owners[parents], torch.cat([ids[parents], self._tokens[chosen, None]], 1)
            surprises = torch.cat([surprises[parents], -scores[parents, chosen, None]], 1)
            ended = ids[:, -1] == decoder.end
            done = ended | (surprises.shape[1] >= limits[owners])
            for row in done.nonzero().flatten().tolist():
                output = self._spelt(ids[row, len(decoder.opening) :].tolist(), surprises[row].tolist())
                finished[owners[row]].append((output.ended, -float(surprises[row].mean()), output))
                room[owners[row]] -= 1
            kept, owners, ids, surprises = parents[~done], owners[~done], ids[~done], surprises[~done]
            if not torch.equal(kept, torch.arange(len(inputs), device=kept.device)):
                cache.reorder_cache(kept)
                prompt = Prompt(Memory(*(part[kept] for part in prompt.memory)), prompt.shift[kept])
            inputs = ids[:, -1:]
        return [max(own)[2] for own in finished]

    def _copying(self, owners: Tensor, ids: Tensor) -> Tensor:
        """[rows, tokens]: the cost of each token that follows the last one in the source too."""
        sources = self._sources[owners]
        follows = (
            (sources[:, :-1] == ids[:, -1:]) & self._real[owners, 1:] & (sources[:, 1:] != self._decoder.end)
        )
        costs = self._costs.new_zeros(len(owners), len(self._tokens))
        places = torch.searchsorted(self._tokens, sources[:, 1:].contiguous())
        return costs.scatter_reduce(1, places, follows * self._costs[owners, None], "amax")

    def _choose(self, scores: Tensor, spent: Tensor, owners: Tensor, room: Tensor) -> tuple[Tensor, Tensor]:
        """The hypotheses that go on, and the place in the short list of each one's next token."""
        decoding, rows = self._decoding, torch.arange(len(scores), device=scores.device)
        if decoding.temperature:
            shares, order = (
                ((scores - scores.amax(1, True)) / decoding.temperature).softmax(1).sort(descending=True)
            )
            shares[shares.cumsum(1) - shares >= decoding.top_p] = 0
            drawn = torch.multinomial(shares.cpu(), 1, generator=self._generator).to(order.device)
            return rows, order.gather(1, drawn)[:, 0]
        if decoding.beam == 1:
            return rows, scores.argmax(1)
        totals, parents, chosen = scores - spent[:, None], [], []
        for owner in owners.unique().tolist():
            own = rows[owners == owner]
            best = totals[own].flatten().topk(min(int(room[owner]), int(self._allowed[owner].sum()))).indices
            parents.append(own[best // scores.shape[1]])
            chosen.append(best % scores.shape[1])
        return torch.cat(parents), torch.cat(chosen)

    def _spelt(self, ids: list[int], surprises: list[float]) -> Generated:
        tokenizer, ended = self._decoder.tokenizer, ids[-1] == self._decoder.end
        by_word: list[float] = []
        for token, surprise in zip(ids, surprises, strict=True):
            if not by_word or (tokenizer.id_to_token(token) or "").startswith(("Ġ", "▁")):
                by_word.append(0.0)
            by_word[-1] += surprise
        return Generated(tokenizer.decode(ids).strip(), ended, by_word)


def _short_lists(decoder: PretrainedDecoder, sources: Sequence[Ids]) -> tuple[Tensor, Tensor]:
    """Sorted token ids, and [sources, tokens] which of them each source's rewrite may use."""
    table, distinct = decoder.backbone.get_input_embeddings().weight, list(dict.fromkeys(sources))
    seen = sorted({token for source in distinct for token in source})
    nearest = (table[seen] @ table.T / table.norm(dim=1)).topk(min(_RELATIVES + 1, len(table))).indices
    relatives = dict(zip(seen, nearest.tolist(), strict=True))
    special = set(decoder.tokenizer.get_added_tokens_decoder())
    own = {}
    for source in distinct:
        text = decoder.tokenizer.decode(list(source))
        recased = token_ids(decoder.tokenizer, [text.lower(), text.title()])
        near = {near for token in source for near in relatives[token]} - special
        own[source] = decoder.writable.new_tensor([*source, *recased[0], *recased[1], *near])
    tokens = torch.cat([decoder.writable, *own.values()]).unique()
    allowed = {source: torch.isin(tokens, torch.cat([decoder.writable, ids])) for source, ids in own.items()}
    return tokens, torch.stack([allowed[source] for source in sources])
