"""The scores of a model, as tables."""

from collections.abc import Mapping
from typing import Any

from polarized_vae.evaluation.report.table import Table


def generation_table(results: Mapping[str, Any]) -> Table:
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


def subspaces_table(results: Mapping[str, Any]) -> Table:
    latents = results["latents"]
    rows = [
        [name, f"{use['kl']:.2f}", f"{use['active_units']} of {use['dimensions']}"]
        for name, use in latents["subspaces"].items()
    ]
    note = "A subspace with a KL near 0 and no active units has collapsed: it carries nothing."
    return Table("Subspaces", ["Subspace", "KL (nats)", "Active units"], rows, note)


def correlations_table(results: Mapping[str, Any]) -> Table:
    latents = results["latents"]
    rows = [
        [" and ".join(entry["between"]), f"{entry['max']:.2f}", f"{entry['mean']:.2f}"]
        for entry in latents["correlations"]
    ]
    note = (
        f"Absolute Pearson correlation of dimensions, on {latents['correlation_sentences']:,} examples. "
        "It can be low while a subspace leaks."
    )
    return Table("Correlation", ["Between", "Max ↓", "Mean ↓"], rows, note)


def leak_table(results: Mapping[str, Any]) -> Table:
    leak = results["leak"]
    scores = {
        **leak["auc"],
        **{
            f"{name} (accuracy; guessing {leak['majority'][name]:.2f})": own
            for name, own in leak["accuracy"].items()
        },
        **{f"{name} (R²)": own for name, own in leak["r2"].items()},
        **{f"{name} (Spearman of cosines)": own for name, own in leak["spearman"].items()},
        **({"word count (R²)": leak["length_r2"]} if "length_r2" in leak else {}),
    }
    rows = [[name, *(f"{value:z.2f}" for value in own.values())] for name, own in scores.items()]
    note = (
        "How well a probe on each subspace tells alike pairs from unlike ones, as AUC on the held-out "
        f"half of {leak['examples']:,} examples: 0.5 is chance and 1 is perfect. Other measures are named."
    )
    return Table("Leak matrix", ["Criterion", *results["latents"]["subspaces"]], rows, note)


def disentanglement_table(results: Mapping[str, Any]) -> Table:
    scores = results["disentanglement"]
    rows = [["MIG ↑", f"{scores['mig']:.2f}", ""]] + [
        [
            f"DCI {name} ↑",
            f"{value:z.2f}",
            f"{own:z.2f}" if (own := scores["by_subspace"].get(name)) is not None else "",
        ]
        for name, value in scores["dci"].items()
    ]
    note = (
        f"From 0 to 1, for {', '.join(scores['factors'])}, on {scores['examples']:,} examples. MIG and "
        "completeness by dimension want one dimension for each factor, so a subspace of several scores low."
    )
    return Table("MIG and DCI", ["Score", "By dimension", "By subspace"], rows, note)
