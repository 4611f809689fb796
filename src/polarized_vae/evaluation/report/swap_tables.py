"""The scores of outputs, as tables."""

from collections.abc import Mapping
from typing import Any

from polarized_vae.evaluation.report.table import Table

TRANSFER_LABELS = {
    "bleu_text": "BLEU to text ↑",
    "bleu_syntax": "BLEU to exemplar ↓",
    "delta_bleu": "ΔBLEU ↑",
    "ted_text": "TED to text ↑",
    "ted_syntax": "TED to exemplar ↓",
    "delta_ted": "ΔTED ↑",
    "delta_gm": "ΔGM ↑",
    "bleu_reference": "BLEU to reference ↑",
}
_GUARD_COLUMNS = {"outputs": "Outputs", "text": "Texts", "syntax": "Exemplars"}
_GUARD_LABELS = {
    "perplexity": ("Fluency: median perplexity ↓", ",.1f"),
    "cosine_text": ("Meaning: cosine to text ↑", ".2f"),
    "cosine_syntax": ("Meaning: cosine to exemplar ↓", "z.2f"),
    "content_precision": ("Content: precision ↑", ".2f"),
    "content_recall": ("Content: recall ↑", ".2f"),
    "repeats": ("Repeats ↓", ".1%"),
}


def attributes_table(results: Mapping[str, Any]) -> Table:
    rows = [
        [
            f"{name} {verb} ↑",
            f"{score['share']:.1%}",
            "{:.1%} to {:.1%}".format(*score["interval"]),
            f"{score['by_copying']:.1%}" if verb == "moved" else "100%",
            f"{score['rows']:,}",
        ]
        for verb in ("moved", "kept")
        for name, scores in results["attributes"].items()
        if (score := scores.get(verb))
    ]
    note = (
        "Moved: the output has the value asked for. Kept: it has its source's. Copy: if it were its source."
    )
    for name, scores in results["attributes"].items():
        if "tolerance" in scores:
            near = f"{scores['tolerance']:.3g}"
            if "moved" in scores:
                note += (
                    f" '{name}' has moved if it is nearer the wanted number than the source's; "
                    f"rows that ask for a change of {near} or less do not count."
                )
            if "kept" in scores:
                note += f" '{name}' is kept if within {near}."
    return Table("Attributes", ["Score", "Value", "95% interval", "Copy", "Rows"], rows, note)


def judges_table(results: Mapping[str, Any]) -> Table:
    rows = [
        [
            name,
            judge["method"],
            f"{judge['examples']:,}",
            f"{judge['accuracy']:.1%}" if "accuracy" in judge else f"R² {judge['r2']:z.2f}",
        ]
        for name, scores in results["attributes"].items()
        if "examples" in (judge := scores["judge"])
    ]
    note = (
        "Each is fitted to the training data, apart from the model, and checked on a tenth that it did not "
        "see. A weak judge makes its attribute's scores mean little."
    )
    return Table("Judges", ["Attribute", "Method", "Examples", "Check"], rows, note)


def transfer_table(results: Mapping[str, Any]) -> Table:
    others = [key for key in results["intervals"] if key not in TRANSFER_LABELS]
    labels = {"bleu_text": ""} | {key: f"BLEU to {key.removeprefix('bleu_')} exemplar" for key in others}
    rows = [
        [label, f"{results[key]:z.2f}", "{:z.2f} to {:z.2f}".format(*results["intervals"][key])]
        for key, label in (labels | TRANSFER_LABELS).items()
        if key in results
    ]
    note = "Arrows point towards better. A copy of the text has a BLEU of 100 to it, and changes nothing."
    if "delta_gm" in results:
        note = (
            "Arrows point towards better. ΔGM is √(ΔBLEU × ΔTED), and 0 unless both are positive. "
            "Bad output can raise it: see the guards."
        )
    return Table("Transfer", ["Score", "Value", "95% interval"], rows, note)


def guards_table(results: Mapping[str, Any]) -> Table:
    guards = results["guards"]
    columns = {key: heading for key, heading in _GUARD_COLUMNS.items() if key in guards}
    rows = [
        [label, *(format(guards[column][key], spec) for column in columns)]
        for key, (label, spec) in _GUARD_LABELS.items()
        if key in guards["outputs"]
    ]
    note = "Beside the outputs, the real input sentences are scored as if they were the outputs."
    return Table("Guards", ["Guard", *columns.values()], rows, note)
