"""The examples that a report shows: a random few, and the worst by each measure."""

from dataclasses import dataclass

import numpy as np

from polarized_vae.evaluation.pairs import TransferPairs
from polarized_vae.evaluation.tree_distances import tree_distances

_UNPICKED = 10
_WORST_EACH = 2

# The measure, 1 if more of it is worse and -1 if less is, and what to say of such an output.
_FAULTS = (
    ("perplexity", 1, "least fluent: perplexity {:,.0f}"),
    ("cosine_text", -1, "furthest in meaning: cosine {:.2f} to the text"),
    ("content_precision", -1, "least faithful words: content precision {:.2f}"),
    ("content_recall", -1, "most words lost: content recall {:.2f}"),
    ("ted_syntax", 1, "furthest in structure: TED {:.0f} to the exemplar"),
)


@dataclass(frozen=True)
class Example:
    number: int  # of the pair, from 1
    text: str
    exemplar: str
    output: str
    note: str


def choose_examples(
    pairs: TransferPairs, outputs: list[str], guards: dict[str, np.ndarray], seed: int
) -> tuple[list[Example], list[Example]]:
    """The unpicked examples, which are the same pairs for every system, and the worst ones."""
    to_text, to_exemplar = tree_distances(outputs, pairs.texts), tree_distances(outputs, pairs.exemplars)

    def example(i: int, note: str) -> Example:
        return Example(i + 1, pairs.texts[i], pairs.exemplars[i], outputs[i], note)

    drawn = sorted(np.random.default_rng(seed).permutation(len(outputs))[:_UNPICKED].tolist())
    unpicked = [example(i, f"TED {to_text[i]} to the text, {to_exemplar[i]} to the exemplar") for i in drawn]

    measures = {**guards, "ted_syntax": to_exemplar}
    worst: dict[int, Example] = {}
    for name, sign, note in _FAULTS:
        if name not in measures:
            continue
        badness = sign * measures[name]
        at_fault = badness > badness.min() + 1e-4  # an output that ties with the best is not among the worst
        ranked = [i for i in np.argsort(-badness, kind="stable").tolist() if at_fault[i] and i not in worst]
        worst |= {i: example(i, note.format(measures[name][i])) for i in ranked[:_WORST_EACH]}
    return unpicked, list(worst.values())
