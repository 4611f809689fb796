"""The results of `evaluate` as tables."""

from collections.abc import Mapping
from typing import Any

from polarized_vae.evaluation.report.model_tables import (
    correlations_table,
    disentanglement_table,
    generation_table,
    leak_table,
    subspaces_table,
)
from polarized_vae.evaluation.report.swap_tables import (
    attributes_table,
    guards_table,
    judges_table,
    transfer_table,
)
from polarized_vae.evaluation.report.table import Table
from polarized_vae.evaluation.verdict.wording import verdict_table


def result_tables(results: Mapping[str, Any]) -> list[Table]:
    """A table for each part of the results that is there."""
    makers = (
        ("attributes", attributes_table),
        ("attributes", judges_table),
        ("bleu_text", transfer_table),
        ("guards", guards_table),
        ("latents", subspaces_table),
        ("latents", correlations_table),
        ("reconstruction_bleu", generation_table),
        ("leak", leak_table),
        ("disentanglement", disentanglement_table),
        ("verdict", verdict_table),
    )
    return [table for key, make in makers if key in results and (table := make(results)).rows]
