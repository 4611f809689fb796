"""The examples that a report shows: a random few, and the worst by each measure."""

from dataclasses import dataclass

import numpy as np

from polarized_vae.evaluation.swap_scores import Scored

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
    number: int  # of the row, from 1
    given: dict[str, str]  # the text and its exemplars
    output: str
    note: str


def choose_examples(scored: Scored, seed: int) -> tuple[list[Example], list[Example]]:
    """The unpicked examples, which are the same rows for every system, and the worst ones."""
    swaps, outputs, shown = scored.swaps, scored.outputs, scored.shown
    measures, verdicts = scored.measures, scored.verdicts

    def example(row: int, note: str) -> Example:
        given = {"text": swaps.texts[row]} | {name: cells[row] for name, cells in swaps.exemplars.items()}
        return Example(
            row + 1,
            {name: shown(swaps.arrays.get(cell, cell)) for name, cell in given.items()},
            shown(outputs[row]),
            note,
        )

    def facts(row: int) -> str:
        notes = [f"{name} {verdict.note(row)}" for name, verdict in verdicts.items()]
        if "ted_text" in measures:
            notes.append(
                f"TED {measures['ted_text'][row]} to the text, {measures['ted_syntax'][row]} to the exemplar"
            )
        return " · ".join(notes)

    order = np.random.default_rng(seed).permutation(len(outputs))
    unpicked = [example(row, facts(row)) for row in sorted(order[:_UNPICKED].tolist())]

    worst: dict[int, Example] = {}
    for name, verdict in verdicts.items():
        missed = [
            row
            for row in order[::-1].tolist()
            if verdict.counted[row] > verdict.met[row] and row not in worst
        ]
        worst |= {row: example(row, f"missed: {name} {verdict.note(row)}") for row in missed[:_WORST_EACH]}
    for name, sign, note in _FAULTS:
        if name not in measures:
            continue
        badness = sign * measures[name]
        at_fault = badness > badness.min() + 1e-4  # an output that ties with the best is not among the worst
        ranked = [i for i in np.argsort(-badness, kind="stable").tolist() if at_fault[i] and i not in worst]
        worst |= {i: example(i, note.format(measures[name][i])) for i in ranked[:_WORST_EACH]}
    return unpicked, list(worst.values())
