"""Edits of each clause that holds an old value, and the cheapest ways to join them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
import regex
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.attributes.attribution import Attribution, MarkedClause
from polarized_vae.text.pretrained.attributes.changes import is_edit, word_scores
from polarized_vae.text.pretrained.attributes.clauses import as_sentence
from polarized_vae.text.pretrained.attributes.decoder import Infiller
from polarized_vae.text.pretrained.attributes.entailment import Entailment
from polarized_vae.text.pretrained.attributes.filling import Filled, Job, fill_gaps
from polarized_vae.text.pretrained.attributes.fluency import misfits

# All were chosen on the reviews' dev rows.
_MOST_CLAUSES, _LEAST_STRENGTH = 4, 0.3  # the strongest clause is edited whatever its strength
_BEAM = 4
_TOLERATED = 0.8  # evidence against the wanted value that a neutral word may have
_WRONG_WORD = 2.0  # nats in the beam, for each unit of a token's evidence beyond that
_COSTS = {
    "surprise": 0.25,
    "distance": 0.5,
    "words_changed": 0.9,
    "neutral_dropped": 0.3,
    "evidence_left": 0.4,
    "repeats": 2.0,
    "margin": 2.5,
    "unrelated": 0.3,
}
_USUALLY_UNRELATED = 1.5  # stands in for that score where it does not apply
_CLEAR_MARGIN = -0.6  # beyond it, a clause has the wanted value no more surely
_FULL_MOVE = 1.2  # of a clause's margin
_KEEPING, _FREE_STRENGTH = 10.0, 0.1  # the cost of leaving a clause, for each unit of strength above this
_JOINED, _PATTERNS = 5, 3  # the cheapest joins, and the cheapest for so many choices of clauses


class _Effort(NamedTuple):
    """How many of a clause's edits reach each stage: the later ones cost more."""

    drafts: int
    classified: int
    compared: int


_STRONGEST, _OTHER = _Effort(11, 16, 6), _Effort(7, 10, 3)


class ClauseEdit(NamedTuple):
    marked: MarkedClause
    text: str
    scores: dict[str, float]

    @property
    def cost(self) -> float:
        return sum(weight * self.scores.get(name, 0) for name, weight in _COSTS.items())


@dataclass(frozen=True)
class Proposer:
    infiller: Infiller
    entailment: Entailment | None  # for values that have opposites: another topic is rightly unrelated
    attribution: Attribution
    codes: Tensor
    decoding: Decoding
    count: int
    generator: torch.Generator

    def propose(self, clauses: Sequence[MarkedClause], wanted: Mapping[str, int]) -> list[list[ClauseEdit]]:
        """Each proposal edits one clause or more. `clauses` has the strongest first."""
        held = [clauses[0], *(own for own in clauses[1:_MOST_CLAUSES] if own.strength > _LEAST_STRENGTH)]
        if len(held) > 1:  # each would draw the infiller back to the old value in the others
            held = list(map(self.attribution.alone, held))
        efforts = [_STRONGEST, *[_OTHER] * (len(held) - 1)]
        evidence = list(map(self.attribution.occluded, held))
        drafts = [
            own.context.drafts(own.evidence, occluded)[: effort.drafts if self.decoding.ranks else 1]
            for own, occluded, effort in zip(held, evidence, efforts, strict=True)
        ]
        costs = self._token_costs(wanted)
        jobs = [Job(draft, self.codes, costs) for own in drafts for draft in own]
        width = max(_BEAM, self.count) if self.decoding.ranks else self.decoding.beam
        filled = iter(fill_gaps(self.infiller, jobs, width, self.decoding, self.generator))
        edits = [
            self._best(own, occluded, [each for _ in tried for each in next(filled)], effort)
            for own, occluded, tried, effort in zip(held, evidence, drafts, efforts, strict=True)
        ]
        return self._joined(held, edits)

    def add_misfits(self, edits: Sequence[ClauseEdit]) -> None:
        distinct = list({(own.marked.clause, own.text): own for own in edits}.values())
        pairs = [(as_sentence(own.marked.text), as_sentence(own.text)) for own in distinct]
        for own, misfit in zip(distinct, misfits(self.infiller, self.codes, pairs), strict=True):
            own.scores["misfit"] = misfit

    def _token_costs(self, wanted: Mapping[str, int]) -> np.ndarray:
        costs = np.zeros(len(self.infiller.writable), np.float32)
        for name, own in wanted.items():
            scores = self.infiller.markers[name].of_tokens(self.infiller.writable_embeddings)
            costs += _WRONG_WORD * (scores.max(1) - scores[:, own] - _TOLERATED).clip(0)
        return costs

    def _best(
        self, marked: MarkedClause, evidence: Mapping[int, float], filled: list[Filled], effort: _Effort
    ) -> list[ClauseEdit]:
        by_word, found = {marked.context.spelt(at): value for at, value in evidence.items()}, {}
        for own in sorted(filled, key=lambda own: -own.surprise):
            text = marked.place.within(marked.context.text, own.text)
            if text is not None and is_edit(marked.text, text):
                text = _cased_like(marked.text, text)
                scores = {"surprise": own.surprise, "distance": own.distance}
                found[text] = ClauseEdit(marked, text, scores | word_scores(marked.text, text, by_word))
        edits = _cheapest(list(found.values()), max(effort.classified, self.count))
        for edit in edits:
            margin = self.attribution.margin(edit.text)
            edit.scores["margin"] = max(margin - _CLEAR_MARGIN, 0)
            edit.scores["shift"] = margin - self.attribution.margin(marked.text)
        edits = _cheapest(edits, max(effort.compared, self.count))
        for edit in edits:
            pair = as_sentence(marked.text), as_sentence(edit.text)
            edit.scores["unrelated"] = (
                self.entailment.unrelated(*pair) if self.entailment else _USUALLY_UNRELATED
            )
        return edits

    def _joined(self, held: list[MarkedClause], edits: list[list[ClauseEdit]]) -> list[list[ClauseEdit]]:
        def cost(chosen: tuple[ClauseEdit | None, ...]) -> float:
            return sum(
                edit.cost if edit else _KEEPING * (own.strength - _FREE_STRENGTH)
                for own, edit in zip(held, chosen, strict=True)
            )

        options = [edits[0], *(_cheapest(own, _OTHER.compared) for own in edits[1:])]
        ranked = sorted(filter(any, product(*([*own, None] for own in options))), key=cost)
        first_of_pattern: dict[tuple[bool, ...], int] = {}
        for at, chosen in enumerate(ranked):
            first_of_pattern.setdefault(tuple(map(bool, chosen)), at)
        kept = {*range(max(_JOINED, self.count)), *[*first_of_pattern.values()][:_PATTERNS]}
        return [list(filter(None, chosen)) for at, chosen in enumerate(ranked) if at in kept]


def joined_scores(
    source: str, text: str, clauses: Sequence[MarkedClause], edits: Sequence[ClauseEdit]
) -> dict[str, float]:
    """Of the `text` that these edits make of the `source`."""
    edited = {own.marked.clause for own in edits}
    left = [own.strength for own in clauses if own.clause not in edited]
    of_words = word_scores(source, text, {})
    return {
        "unmoved": max(0, *(own.scores["shift"] + _FULL_MOVE for own in edits)),
        **{name: max(own.scores[name] for own in edits) for name in ("unrelated", "misfit", "surprise")},
        "words_changed": of_words["words_changed"] - len(edits),
        "clauses_left": len(left),
        "strength_left": max([0, *left]),
        **{name: of_words[name] for name in ("negates", "repeats")},
    }


def _cheapest(edits: list[ClauseEdit], count: int) -> list[ClauseEdit]:
    return sorted(edits, key=lambda own: own.cost)[:count]


def _cased_like(clause: str, edit: str) -> str:
    """The infiller starts a clause that it reads alone with a capital."""
    starts_anew = clause[0].islower() and regex.match(r"(?!I\b)\p{Lu}(?!\p{Lu})", edit)
    return edit[0].lower() + edit[1:] if starts_anew else edit
