"""Names, numbers, roles and negation: what a rewrite must keep, on sentences written for this check.

The checks read the outputs as strings. They use nothing that the model ranks its candidates with.
"""

import csv
import re
from typing import Any

from experiments.english.data import CHALLENGES
from polarized_vae import PolarizedVAE

PASSIVE = "The parcel was weighed by a clerk."

_NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|cannot)\b|n't\b", re.IGNORECASE)


def survives(word: str, output: str) -> bool:
    """As a whole word, in its own letter case."""
    return bool(re.search(rf"(?<![\w-])(?<!\d[.,:]){re.escape(word)}(?![\w-]|[.,:]\d)", output))


def keeps_roles(output: str, agent: str, patient: str, stems: list[str]) -> bool:
    """Active with the agent first, or passive with the agent after "by". Anything else fails."""
    verb, gap = rf"\b(?:{'|'.join(stems)})\w*", r"(?:(?!\bby\b).)*"
    active = rf"^{gap}\b{agent}\b{gap}{verb}{gap}\b{patient}\b"
    passive = rf"\b{patient}\b{gap}{verb}(?<!ing)\b.* by (?:\w+ ){{0,2}}{agent}\b"
    passive_without_by = rf"\b(?:is|are|was|were|being) {verb}(?<!ing)\b"
    text = output.lower()
    return bool(
        re.search(passive, text) or (re.search(active, text) and not re.search(passive_without_by, text))
    )


def is_right_passive(output: str, agent: str, patient: str, stems: list[str]) -> bool:
    return keeps_roles(output, agent, patient, stems) and output.lower().find(patient) < output.find(" by ")


def keeps_negation(text: str, output: str) -> bool:
    """Neither lost nor doubled."""
    return len(_NEGATION.findall(output)) == len(_NEGATION.findall(text))


def read_challenge(name: str) -> list[dict[str, str]]:
    with (CHALLENGES / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def score_challenges(model: PolarizedVAE) -> dict[str, Any]:
    """For each challenge, how many were tried and kept, and every output."""
    names, roles, negated = map(read_challenge, ("names", "roles", "negation"))
    outputs = model.transfer([row["text"] for row in names], syntax=[row["syntax"] for row in names])
    kept = [
        [survives(word, output) for word in row["keep"].split()]
        for row, output in zip(names, outputs, strict=True)
    ]
    scores = {"names": _tally(names, outputs, list(map(all, kept)))}
    scores["names"] |= {"words": sum(map(len, kept)), "words_kept": sum(map(sum, kept))}

    passives = model.transfer([row["text"] for row in roles], syntax=PASSIVE)
    for name, check, outputs in (
        ("roles", keeps_roles, _first_paraphrases(model, roles)),
        ("passives", is_right_passive, passives),
    ):
        verdicts = [
            check(output, row["agent"], row["patient"], row["verb"].split())
            for row, output in zip(roles, outputs, strict=True)
        ]
        scores[name] = _tally(roles, outputs, verdicts)

    outputs = _first_paraphrases(model, negated)
    verdicts = [keeps_negation(row["text"], output) for row, output in zip(negated, outputs, strict=True)]
    return scores | {"negation": _tally(negated, outputs, verdicts)}


def _first_paraphrases(model: PolarizedVAE, rows: list[dict[str, str]]) -> list[str]:
    return [found[0].text if found else "" for found in model.paraphrase([row["text"] for row in rows])]


def _tally(rows: list[dict[str, str]], outputs: list[str], verdicts: list[bool]) -> dict[str, Any]:
    lines = zip(rows, outputs, verdicts, strict=True)
    shown = [f"{'kept' if verdict else 'LOST'}: {row['text']} -> {output}" for row, output, verdict in lines]
    return {"sentences": len(rows), "kept": sum(verdicts), "outputs": shown}
