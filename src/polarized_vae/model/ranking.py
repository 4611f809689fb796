"""How well a candidate says its source, by the model's own scores and the bundled parser."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch

from polarized_vae.model.faithfulness import changes
from polarized_vae.text.copy_decoder import CopyDecoder
from polarized_vae.text.memory_kernels import NONE
from polarized_vae.text.sequences import Sequences

_BATCH = 256

# What each score costs a candidate, chosen on SNLI dev. `docs/english.md` says what they measure.
TRANSFER_COSTS = {
    "tree_distance": 1.0,
    "surprise": 0.1,
    "disfluency": 1.0,
    "words_dropped": 0.3,
    "words_added": 0.5,
    "core_dropped": 2.0,
    "essentials_changed": 12.0,
    "roles_swapped": 12.0,
    "roles_changed": 0.5,
    "links_changed": 0.5,
}
PARAPHRASE_COSTS = {
    "sameness": 6.0,
    "off_template": 30.0,
    "surprise": 0.3,
    "disfluency": 3.0,
    "words_dropped": 6.0,
    "words_added": 6.0,
    "core_dropped": 4.0,
    "essentials_changed": 12.0,
    "roles_swapped": 12.0,
    "roles_changed": 1.5,
    "links_changed": 1.5,
}

_OF_FORM = ("tree_distance", "sameness", "off_template", "surprise", "disfluency")  # the rest are of meaning


def weighted(costs: Mapping[str, float], meaning_weight: float) -> dict[str, float]:
    return {name: cost * (1 if name in _OF_FORM else meaning_weight) for name, cost in costs.items()}


class Candidate(NamedTuple):
    text: str
    score: float  # higher is better, among the candidates of one input
    scores: dict[str, float]  # what it is made of
    dropped: list[str]  # words of the source that it lacks
    added: list[str]  # words of its own that the source lacks


class Judgement(NamedTuple):
    scores: dict[str, float]
    dropped: list[str]
    added: list[str]

    def candidate(self, text: str, more: Mapping[str, float], costs: Mapping[str, float]) -> Candidate:
        scores = self.scores | dict(more)
        total = -sum(costs[name] * value for name, value in scores.items())
        rounded = {name: round(value, 3) for name, value in scores.items()}
        return Candidate(text, round(total, 3), rounded, self.dropped, self.added)


@torch.no_grad()
def judge(decoder: CopyDecoder, sources: Sequences, outputs: Sequences) -> list[Judgement]:
    """A judgement of each output against its own source."""
    order = np.argsort(outputs.lengths + sources.lengths, kind="stable")
    judged: dict[int, Judgement] = {}
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        judged |= dict(
            zip(rows.tolist(), _judge(decoder, sources.select(rows), outputs.select(rows)), strict=True)
        )
    return [judged[row] for row in range(len(order))]


def _judge(decoder: CopyDecoder, sources: Sequences, outputs: Sequences) -> list[Judgement]:
    memory = decoder.remember(sources)
    copies = memory.align(sources, outputs)
    # With its codes withheld, as in a share of training, the decoder judges a wording whatever its structure.
    no_codes = decoder.output.weight.new_zeros(len(outputs), decoder.latent_size)
    nothing = decoder.remember(decoder.lexicon.blanks(len(outputs)))
    surprise = decoder.surprise(no_codes, outputs, memory, copies).cpu().numpy()
    unaided = decoder.surprise(no_codes, outputs, nothing, np.full_like(copies, NONE)).cpu().numpy()
    found = changes(sources, outputs, copies)
    scores = {"surprise": surprise, "disfluency": unaided / (outputs.lengths + 1)} | found.scores
    return [
        Judgement({name: float(values[row]) for name, values in scores.items()}, dropped, added)
        for row, (dropped, added) in enumerate(zip(found.dropped, found.added, strict=True))
    ]
