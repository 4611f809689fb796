"""How well a candidate says its source, by the model's own scores and the bundled parser."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch

from polarized_vae.candidate import Candidate
from polarized_vae.text.copying.decoder import CopyDecoder
from polarized_vae.text.copying.faithfulness import changes
from polarized_vae.text.sequences import Sequences

_BATCH = 256

# What each score costs a candidate, chosen on SNLI dev. `docs/english.md` says what they measure.
TRANSFER_COSTS = {
    "tree_distance": 1.0,
    "opens_otherwise": 2.0,
    "surprise": 0.1,
    "awkwardness": 0.46,
    "grammar_faults": 3.0,
    "words_changed": 1.0,
    "words_dropped": 0.15,
    "words_added": 0.36,
    "core_changed": 2.0,
    "subject_dropped": 8.0,
    "drift": 10.0,
    "essentials_changed": 16.0,
    "roles_swapped": 16.0,
    "roles_changed": 0.27,
    "links_changed": 0.2,
    "phrases_split": 0.75,
    "forms_changed": 1.17,
    "articles_changed": 0.78,
    "tense_changed": 0.34,
}
PARAPHRASE_COSTS = {
    "sameness": 7.0,
    "off_template": 100.0,
    "surprise": 0.3,
    "awkwardness": 0.6,
    "grammar_faults": 15.0,
    "words_dropped": 6.0,
    "words_added": 6.0,
    "core_changed": 4.0,
    "essentials_changed": 16.0,
    "roles_swapped": 16.0,
    "roles_changed": 1.5,
    "links_changed": 1.5,
    "phrases_split": 4.0,
    "forms_changed": 1.0,
    "articles_changed": 2.0,
    "tense_changed": 10.0,
}

_OF_FORM = (
    "tree_distance",
    "opens_otherwise",
    "sameness",
    "off_template",
    "surprise",
    "awkwardness",
    "grammar_faults",
)  # the rest: meaning


def weighted(costs: Mapping[str, float], meaning_weight: float) -> dict[str, float]:
    return {name: cost * (1 if name in _OF_FORM else meaning_weight) for name, cost in costs.items()}


class Judgement(NamedTuple):
    scores: dict[str, float]
    dropped: list[str]
    added: list[str]

    def candidate(self, text: str, more: Mapping[str, float], costs: Mapping[str, float]) -> Candidate:
        scores = self.scores | dict(more)
        total = -sum(costs.get(name, 0) * value for name, value in scores.items())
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
    wording = {
        "surprise": decoder.surprise(no_codes, outputs, memory, copies).cpu().numpy(),
        "awkwardness": decoder.awkwardness(outputs).cpu().numpy(),
    }
    found = changes(sources, outputs, copies)
    scores = wording | found.scores
    return [
        Judgement({name: float(values[row]) for name, values in scores.items()}, dropped, added)
        for row, (dropped, added) in enumerate(zip(found.dropped, found.added, strict=True))
    ]
