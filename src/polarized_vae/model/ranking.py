"""How well a candidate says its source, by the model's own scores and the bundled parser."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch

from polarized_vae.syntax.notes import Kind
from polarized_vae.syntax.roles import Role
from polarized_vae.text.copy_decoder import CopyDecoder
from polarized_vae.text.memory_kernels import NONE
from polarized_vae.text.sequences import UNKNOWN, Sequences

_BATCH = 256

# What each score costs a candidate, chosen on SNLI dev. `docs/strong.md` says what they measure.
_SHARED = {"surprise": 0.3, "disfluency": 3.0, "essentials_changed": 12.0, "roles_swapped": 12.0}
TRANSFER_COSTS = _SHARED | {"words_dropped": 1.0, "words_added": 3.0, "tree_distance": 1.0}
PARAPHRASE_COSTS = _SHARED | {"words_dropped": 6.0, "words_added": 6.0, "sameness": 6.0, "off_template": 30.0}

_WORTH = {Kind.STRUCTURE: 0, Kind.FUNCTION: 0, Kind.LINK: 0.5}  # any other word is worth 1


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
    order, judged = np.argsort(outputs.lengths + sources.lengths, kind="stable"), {}
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        judged |= dict(
            zip(rows.tolist(), _judge(decoder, sources.select(rows), outputs.select(rows)), strict=True)
        )
    return [judged[row] for row in range(len(order))]


def _judge(decoder: CopyDecoder, sources: Sequences, outputs: Sequences) -> list[Judgement]:
    memory, (places, real) = decoder.remember(sources), outputs.places()
    copies = memory.align(sources, outputs)
    # With its codes withheld, as in a share of training, the decoder judges a wording whatever its structure.
    no_codes = decoder.output.weight.new_zeros(len(outputs), decoder.latent_size)
    nothing = decoder.remember(decoder.lexicon.blanks(len(outputs)))
    surprise = decoder.surprise(no_codes, outputs, memory, copies)
    unaided = decoder.surprise(no_codes, outputs, nothing, np.full_like(copies, NONE))

    kept = np.zeros((len(memory), memory.present.shape[1] + 1), bool)
    np.put_along_axis(kept, copies, True, axis=1)
    dropped = memory.present & ~kept[:, :-1]
    (worth, essential), (own_worth, own_essential) = (
        _weights(sources, memory.places),
        _weights(outputs, places),
    )
    added = real & (copies == NONE)
    before = np.take_along_axis(sources.notes["role"][memory.places], copies, axis=1)
    after = outputs.notes["role"][places]
    swapped = ((before == Role.AGENT) & (after == Role.PATIENT)) | (
        (before == Role.PATIENT) & (after == Role.AGENT)
    )
    scores = {
        "surprise": surprise.cpu().numpy(),
        "disfluency": unaided.cpu().numpy() / (outputs.lengths + 1),
        "words_dropped": (dropped * worth).sum(1),
        "words_added": (added * own_worth).sum(1),
        "essentials_changed": (dropped & essential).sum(1) + (added & own_essential).sum(1),
        "roles_swapped": (swapped & (copies != NONE) & (own_worth > 0)).any(1),
    }
    return [
        Judgement(
            {name: float(values[row]) for name, values in scores.items()},
            sources.notes["word"][memory.places[row, dropped[row] & (worth[row] > 0)]].tolist(),
            outputs.notes["word"][places[row, added[row] & (own_worth[row] > 0)]].tolist(),
        )
        for row in range(len(outputs))
    ]


def _weights(sentences: Sequences, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each word is worth, and whether it is essential: a name, a number, a negation or a rare word."""
    kinds = sentences.notes["kind"][places]
    rare = (kinds == Kind.CONTENT) & (sentences.ids[places] == UNKNOWN)
    return np.array([_WORTH.get(kind, 1) for kind in Kind])[kinds], (kinds > Kind.CONTENT) | rare
