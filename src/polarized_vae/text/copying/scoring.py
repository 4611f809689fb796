"""How well a candidate preserves its source, by the model's own scores and the bundled parser."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import torch

from polarized_vae.text.copying.decoder import CopyDecoder
from polarized_vae.text.copying.faithfulness import Changes, changes
from polarized_vae.text.ranking import WordChanges
from polarized_vae.text.sequences import Sequences

_BATCH = 256

# What each score costs a candidate, set by hand on SNLI dev. `experiments/english/README.md` explains each.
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


@torch.no_grad()
def score_outputs(decoder: CopyDecoder, sources: Sequences, outputs: Sequences) -> Changes:
    """The scores of each output against its own source, and the words that it drops and adds."""
    order = np.argsort(outputs.lengths + sources.lengths, kind="stable")
    scores: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(order)))
    words: dict[int, WordChanges] = {}
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        found = _score_batch(decoder, sources.select(rows), outputs.select(rows))
        words.update(zip(rows.tolist(), found.words, strict=True))
        for name, values in found.scores.items():
            scores[name][rows] = values
    return Changes(dict(scores), [words[row] for row in range(len(order))])


def _score_batch(decoder: CopyDecoder, sources: Sequences, outputs: Sequences) -> Changes:
    memory = decoder.remember(sources)
    copies = memory.align(sources, outputs)
    # With zero codes, which training also uses, the decoder scores a wording regardless of its structure.
    no_codes = decoder.output.weight.new_zeros(len(outputs), decoder.latent_size)
    wording = {
        "surprise": decoder.surprise(no_codes, outputs, memory, copies).cpu().numpy(),
        "awkwardness": decoder.awkwardness(outputs).cpu().numpy(),
    }
    found = changes(sources, outputs, copies)
    return Changes(wording | found.scores, found.words)
