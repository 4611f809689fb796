"""How much given outputs surprise a decoder."""

from collections.abc import Sequence

import numpy as np
import torch

from polarized_vae.text.pretrained.prompted_decoder import PromptedDecoder
from polarized_vae.text.pretrained.prompts import Prompt
from polarized_vae.text.pretrained.sentences import Ids
from polarized_vae.text.pretrained.token_choice import log_softmax


@torch.no_grad()
def token_surprises(decoder: PromptedDecoder, prompt: Prompt, outputs: Sequence[Ids]) -> list[list[float]]:
    """In nats, for each token of each row's output."""
    rows, writable = [(*decoder.opening, *own) for own in outputs], decoder.writable.tolist()
    extra = np.setdiff1d(np.concatenate(rows), writable)
    column = {token: at for at, token in enumerate([*writable, *extra.tolist()])}
    steps, alive = decoder.start(prompt, extra), list(range(len(rows)))
    surprises: list[list[float]] = [[] for _ in rows]
    for place in range(1, max(map(len, rows))):
        if len(kept := [at for at, row in enumerate(alive) if place < len(rows[row])]) < len(alive):
            steps.keep(np.array(kept))
            alive = [alive[at] for at in kept]
        logits = steps.logits(np.array([rows[row][place - 1] for row in alive]))
        for row, scores in zip(alive, log_softmax(logits), strict=True):
            surprises[row].append(-float(scores[column[rows[row][place]]]))
    return [own[len(decoder.opening) - 1 :] for own in surprises]
