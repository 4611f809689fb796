"""The results of `evaluate` as tables of text, which the terminal and the HTML report both draw."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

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
_GUARD_LABELS = {
    "perplexity": ("Fluency: median perplexity ↓", ",.1f"),
    "cosine_text": ("Meaning: cosine to text ↑", ".2f"),
    "cosine_syntax": ("Meaning: cosine to exemplar ↓", "z.2f"),
    "content_precision": ("Content: precision ↑", ".2f"),
    "content_recall": ("Content: recall ↑", ".2f"),
    "repeats": ("Repeats ↓", ".1%"),
}


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str


def result_tables(results: Mapping[str, Any]) -> list[Table]:
    tables = [_transfer(results)]
    if "guards" in results:
        tables.append(_guards(results["guards"]))
    if "latents" in results:
        tables += [_subspaces(results["latents"]), _correlations(results["latents"]), _generation(results)]
    if "leak" in results:
        tables.append(_leak(results["leak"]))
    return [table for table in tables if table.rows]


def _transfer(results: Mapping[str, Any]) -> Table:
    rows = [
        [label, f"{results[key]:z.2f}", "{:z.2f} to {:z.2f}".format(*results["intervals"][key])]
        for key, label in TRANSFER_LABELS.items()
        if key in results
    ]
    note = (
        "Arrows point towards better. ΔGM is √(ΔBLEU × ΔTED), and 0 unless both are positive. "
        "Bad output can raise it: see the guards."
    )
    return Table("Transfer", ["Score", "Value", "95% interval"], rows, note)


def _guards(guards: Mapping[str, Any]) -> Table:
    rows = [
        [label, *(format(guards[column][key], spec) for column in ("outputs", "text", "syntax"))]
        for key, (label, spec) in _GUARD_LABELS.items()
        if key in guards["outputs"]
    ]
    note = "The last two columns score the real input sentences as if they were the outputs."
    return Table("Guards", ["Guard", "Outputs", "Texts", "Exemplars"], rows, note)


def _generation(results: Mapping[str, Any]) -> Table:
    rows = [["Reconstruction BLEU ↑", f"{results['reconstruction_bleu']:.2f}"]]
    note = "Reconstructions are decoded from the posterior means of the texts."
    if perplexity := results.get("forward_perplexity"):
        rows += [
            ["Forward perplexity of samples ↓", f"{perplexity['samples']:,.1f}"],
            ["The same for the real texts", f"{perplexity['real']:,.1f}"],
            ["Distinct samples ↑", f"{perplexity['distinct']:.1%}"],
        ]
        note += " Samples come from the prior and are scored by a 5-gram model of the training text."
    return Table("Reconstruction and sampling", ["Score", "Value"], rows, note)


def _subspaces(latents: Mapping[str, Any]) -> Table:
    rows = [
        [name, f"{use['kl']:.2f}", f"{use['active_units']} of {use['dimensions']}"]
        for name, use in latents["subspaces"].items()
    ]
    note = "A subspace with a KL near 0 and no active units has collapsed: it carries nothing."
    return Table("Subspaces", ["Subspace", "KL (nats)", "Active units"], rows, note)


def _correlations(latents: Mapping[str, Any]) -> Table:
    rows = [
        [" and ".join(entry["between"]), f"{entry['max']:.2f}", f"{entry['mean']:.2f}"]
        for entry in latents["correlations"]
    ]
    note = (
        f"Absolute Pearson correlation of dimensions, on {latents['correlation_sentences']:,} sentences. "
        "It can be low while a subspace leaks."
    )
    return Table("Correlation", ["Between", "Max ↓", "Mean ↓"], rows, note)


def _leak(leak: Mapping[str, Any]) -> Table:
    rows = [
        [criterion, *(f"{value:z.2f}" for value in by_subspace.values())]
        for criterion, by_subspace in {**leak["auc"], "word count (R²)": leak["length_r2"]}.items()
    ]
    note = (
        "How well a probe on each subspace tells alike pairs from unlike ones, as AUC on the held-out "
        f"half of {leak['examples']:,} sentences: 0.5 is chance and 1 is perfect."
    )
    return Table("Leak matrix", ["Criterion", *leak["length_r2"]], rows, note)
