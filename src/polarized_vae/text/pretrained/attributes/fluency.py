"""Whether the words after an edit still follow. The search cannot tell, because it sees them in the draft."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from rapidfuzz.distance import Postfix, Prefix
from torch import Tensor

from polarized_vae.text.pretrained.attributes.decoder import Infiller
from polarized_vae.text.pretrained.attributes.drafts import Draft, Source, Word
from polarized_vae.text.pretrained.likelihood import token_surprises
from polarized_vae.text.pretrained.sentences import Ids, token_ids

_HIDDEN = 2  # tokens after the edit


class _Continuation(NamedTuple):
    draft: Draft
    given: Ids
    scored: Ids


def misfits(infiller: Infiller, codes: Tensor, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each (source, edit): by how many nats the next tokens, once masked, surprise more in the edit."""
    both = [_continuations(infiller.end, *token_ids(infiller.tokenizer, pair)) for pair in pairs]
    distinct = list(dict.fromkeys(each for own in both for each in own))
    found = dict(zip(distinct, _surprises(infiller, codes, distinct) if both else (), strict=True))
    return [found[new] - found[old] for old, new in both]


def _continuations(end: int, old: Ids, new: Ids) -> list[_Continuation]:
    first = Prefix.similarity(old, new)
    after = Postfix.similarity(old[first:], new[first:])
    hidden = min(_HIDDEN, max(after - 1, 0))
    draft = Draft(Source("", old, ()), (Word(0, 0, first, len(old) - after + hidden),))
    scored = (*old, end)[len(old) - after :][: hidden + 1]
    return [_Continuation(draft, ids[: len(ids) - after], scored) for ids in (old, new)]


@torch.no_grad()
def _surprises(infiller: Infiller, codes: Tensor, asked: Sequence[_Continuation]) -> list[float]:
    prompt = infiller.draft_prompt(codes.expand(len(asked), -1), [own.draft for own in asked])
    found = token_surprises(infiller, prompt, [(*own.given, *own.scored) for own in asked])
    return [sum(each[len(own.given) :]) for own, each in zip(asked, found, strict=True)]
