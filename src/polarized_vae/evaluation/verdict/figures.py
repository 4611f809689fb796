"""The figures of a verdict, as a dict that JSON can hold."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from polarized_vae.criteria import Relation, mine
from polarized_vae.data import Corpus
from polarized_vae.evaluation.attributes import known_values, may_have_values
from polarized_vae.evaluation.metrics.bleu import corpus_bleu
from polarized_vae.evaluation.scorable import inputs_of
from polarized_vae.evaluation.swap_scores import Scored
from polarized_vae.evaluation.verdict.findings import findings
from polarized_vae.evaluation.verdict.reading import Encoded, balanced_accuracy, read_relation, read_values
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.config_paths import without_folders
from polarized_vae.support.errors import InputError

PROBED = 2000  # examples that a probe learns from, and that it is scored on


def verdict_of(
    model: PolarizedVAE,
    fitting: Encoded | None,
    held_out: Encoded,
    relations: Mapping[str, Relation],
    scored: Scored | None,
    seed: int = 0,
) -> dict[str, Any]:
    """`criteria` and `swaps`, by the subspace that owns each, and the `findings` that follow from them.

    Probes of labels and numbers learn from `fitting`. Other criteria are read from their `relations`.
    """
    proximities = {name: own.proximity for name, own in model._network.by_name.items()}
    public, criteria = without_folders(model.config).subspaces, {}
    for name, subspace in model.config.subspaces.items():
        valued = may_have_values(subspace.criterion)
        found = read_values(subspace.criterion, fitting, held_out) if fitting and valued else None
        if not found and name in relations:
            found = read_relation(relations[name], held_out.posteriors, proximities, seed)
        if found:
            criteria[name] = {"criterion": public[name].criterion, **found}
    swaps = {}
    for name in scored.swaps.targets if scored else ():
        assert scored
        if name in scored.verdicts and "moved" in scored.results["attributes"][name]:
            swaps[name] = _swap(name, scored, held_out.corpus)
    verdict = {"examples": len(held_out.corpus), "criteria": criteria, "swaps": swaps}
    return verdict | {"findings": findings(model.config, verdict)}


def verdict_on(
    model: PolarizedVAE, training: Corpus | None, held_out: Corpus, scored: Scored | None, seed: int
) -> dict[str, Any]:
    """As `verdict_of`, from examples that are not yet encoded or mined."""

    def encoded(corpus: Corpus) -> Encoded:
        return Encoded(corpus, model.posteriors(inputs_of(corpus)))

    relations = {}
    for name, subspace in model.config.subspaces.items():
        with suppress(InputError):  # a finding says that the subspace was not judged
            relations[name] = mine(subspace.criterion, held_out, subspace.mining)
    fitting = encoded(training) if training and has_values(model, held_out) else None
    return verdict_of(model, fitting, encoded(held_out), relations, scored, seed)


def has_values(model: PolarizedVAE, corpus: Corpus) -> bool:
    """Whether any probe will need the codes of training examples."""
    criteria = (own.criterion for own in model.config.subspaces.values())
    return any(known_values(own, corpus) for own in criteria if may_have_values(own))


def _swap(name: str, scored: Scored, held_out: Corpus) -> dict[str, Any]:
    goal = scored.verdicts[name].goal
    rows = np.flatnonzero(goal.asked)
    swap = {
        "moved": scored.results["attributes"][name]["moved"],
        "kept": {
            other: float(own.met[rows].mean()) for other, own in scored.verdicts.items() if other != name
        },
    }
    if held_out.medium == "text":
        outputs, texts = ([own[row] for row in rows] for own in (scored.outputs, scored.swaps.texts))
        swap["bleu_text"] = corpus_bleu(outputs, texts)
    labels = known_values(goal.attribute.criterion, held_out) if goal.judge.labels else []
    if known := [row for row, label in enumerate(labels) if label in goal.judge.labels]:
        found = goal.judge.read(inputs_of(held_out, known))
        swap["judge"] = balanced_accuracy(np.array([labels[row] for row in known]), found)
    return swap
