"""Whether the words after an edit still follow. The search cannot tell, because it sees them in the draft."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Postfix, Prefix
from torch import Tensor

from polarized_vae.text.pretrained.attributes.decoder import Infiller
from polarized_vae.text.pretrained.attributes.drafts import Draft, Source, Word
from polarized_vae.text.pretrained.sentences import Ids, token_ids
from polarized_vae.text.pretrained.token_choice import log_softmax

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
    return [float(found[new] - found[old]) for old, new in both]


def _continuations(end: int, old: Ids, new: Ids) -> list[_Continuation]:
    first = Prefix.similarity(old, new)
    after = Postfix.similarity(old[first:], new[first:])
    hidden = min(_HIDDEN, max(after - 1, 0))
    draft = Draft(Source("", old, ()), (Word(0, 0, first, len(old) - after + hidden),))
    scored = (*old, end)[len(old) - after :][: hidden + 1]
    return [_Continuation(draft, ids[: len(ids) - after], scored) for ids in (old, new)]


@torch.no_grad()
def _surprises(infiller: Infiller, codes: Tensor, asked: Sequence[_Continuation]) -> np.ndarray:
    rows, writable = (
        [(*infiller.opening, *own.given, *own.scored) for own in asked],
        infiller.writable.tolist(),
    )
    extra = np.setdiff1d(np.concatenate(rows), writable)
    column = {token: at for at, token in enumerate([*writable, *extra.tolist()])}
    steps = infiller.start(
        infiller.draft_prompt(codes.expand(len(asked), -1), [own.draft for own in asked]), extra
    )
    totals, alive = np.zeros(len(rows)), list(range(len(rows)))
    for place in range(1, max(map(len, rows))):
        if len(kept := [at for at, row in enumerate(alive) if place < len(rows[row])]) < len(alive):
            steps.keep(np.array(kept))
            alive = [alive[at] for at in kept]
        logits = steps.logits(np.array([rows[row][place - 1] for row in alive]))
        for row, scores in zip(alive, log_softmax(logits), strict=True):
            if place >= len(rows[row]) - len(asked[row].scored):
                totals[row] -= scores[column[rows[row][place]]]
    return totals
