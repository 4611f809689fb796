"""Sentences in, checked rewrites out: propose, check, recombine, rank."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.check import Check, Verdict
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.edits import LEAST_CHANGE, share_changed, words
from polarized_vae.text.pretrained.form_confidence import FormEvidence, form_confidence
from polarized_vae.text.pretrained.form_detection import FormDetector
from polarized_vae.text.pretrained.forms import FORMS, LENGTHS
from polarized_vae.text.pretrained.proposals import (
    EXEMPLAR,
    Attempt,
    Proposal,
    likely_forms,
    propose,
    recombined,
)
from polarized_vae.text.pretrained.rounds import rounds_for
from polarized_vae.text.spans import Protected

_FORMS_TRIED_FOR_EXEMPLAR = 6
_SPARE_IN_FORM = 4  # of the check's best rewrites, so many beyond the wanted ones are weighed as the form
_COST_PER_DISTANCE = 10.0  # in the syntax subspace, against the confidence


class Checked(NamedTuple):
    proposal: Proposal
    verdict: Verdict


class Rewrite(NamedTuple):
    text: str
    confidence: float
    score: float
    scores: dict[str, float]
    masked: str  # as the generator wrote it


@dataclass(frozen=True)
class Rewriter:
    """Methods give each source's rewrites, best first, of any confidence. All keep the protected spans."""

    decoder: PretrainedDecoder
    check: Check
    styles: Callable[[Sequence[str]], Tensor]  # the codes of sentences, without the meaning's
    decoding: Decoding = Decoding()

    def paraphrases(
        self, sources: Sequence[Protected], count: int, least: float, form: str | None = None
    ) -> list[list[Rewrite]]:
        """In rounds of attempts. A source that has `count` safe rewrites takes no part in the next."""
        texts = [source.masked for source in sources]
        if form:
            forms = [[form]] * len(texts)
            evidence = [FormEvidence(self.decoder, text, form) for text in texts]
        else:
            forms = [["reworded", *own] for own in likely_forms(self.decoder, texts)]
        checked: list[list[Checked]] = [[] for _ in sources]
        found: list[list[Rewrite]] = [[] for _ in sources]
        for round_ in rounds_for(form, count):
            safe = max(least, round_.safe)
            rows = [row for row, own in enumerate(found) if sum(e.confidence >= safe for e in own) < count]
            own, attempts = [texts[row] for row in rows], [round_.attempts(forms[row]) for row in rows]
            decoded = propose(self.decoder, own, attempts, Decoding(beam=round_.beam), kept=round_.beam)
            self._add(texts, checked, rows, decoded)
            if not form or form in LENGTHS:
                mixed = [_mixed(texts[row], checked[row], count, form) for row in rows]
                self._add(texts, checked, rows, mixed)
            for row in rows:
                found[row] = self._changing_enough(sources[row], checked[row], form)
                if form:
                    formed = self._in_form(sources[row], found[row], form)
                    found[row] = _weighed(formed[: count + _SPARE_IN_FORM], evidence[row], form)
        return found

    def _changing_enough(
        self, source: Protected, checked: Sequence[Checked], form: str | None
    ) -> list[Rewrite]:
        """A construction is change enough."""
        least = LEAST_CHANGE if not form or form in LENGTHS else 0
        return _best_first([own for own in self._rewrites(source, checked) if own.scores["changed"] >= least])

    def _in_form(self, source: Protected, rewrites: list[Rewrite], form: str) -> list[Rewrite]:
        return list(
            compress(rewrites, self.detector(form).taken(source.text, [own.text for own in rewrites]))
        )

    def every_form(self, sources: Sequence[Protected]) -> list[list[Rewrite]]:
        texts = [source.masked for source in sources]
        proposals = propose(self.decoder, texts, [list(map(Attempt, FORMS))] * len(texts))
        return list(map(_best_first, map(self._rewrites, sources, self.checked(texts, proposals))))

    def detector(self, form: str) -> FormDetector:
        return FormDetector(self.decoder, self.styles, form)

    def towards(self, sources: Sequence[Protected], styles: Tensor) -> list[list[Rewrite]]:
        """Those that are nearer their wanted style than the source is, nearest first."""
        texts = [source.masked for source in sources]
        attempts = [
            [
                Attempt(EXEMPLAR, 0, style),
                Attempt(EXEMPLAR, 1, style),
                *map(Attempt, own[:_FORMS_TRIED_FOR_EXEMPLAR]),
            ]
            for style, own in zip(styles, likely_forms(self.decoder, texts), strict=True)
        ]
        nearer, distances = [], []
        for text, style, own in zip(texts, styles, propose(self.decoder, texts, attempts), strict=True):
            codes = self.styles([text, *(proposal.text for proposal in own)])
            start, *reached = ((1 - torch.cosine_similarity(codes, style[None])) / 2).tolist()
            nearer.append(
                [proposal for proposal, distance in zip(own, reached, strict=True) if distance < start]
            )
            distances.append([distance for distance in reached if distance < start])
        found = []
        for source, kept, far in zip(sources, self.checked(texts, nearer), distances, strict=True):
            scored = [
                rewrite._replace(
                    score=self.decoding.meaning_weight * rewrite.confidence - _COST_PER_DISTANCE * distance,
                    scores=rewrite.scores | {"syntax_distance": distance},
                )
                for checked, distance in zip(kept, far, strict=True)
                for rewrite in self._rewrites(source, [checked])
            ]
            found.append(_best_first(scored))
        return found

    def decoded(
        self, sources: Sequence[Protected], styles: Tensor, generator: torch.Generator
    ) -> list[list[Rewrite]]:
        """One output for each style, by the decoding's own method."""
        texts, attempts = (
            [source.masked for source in sources],
            [[Attempt(EXEMPLAR, 0, own)] for own in styles],
        )
        proposals = propose(self.decoder, texts, attempts, self.decoding, generator)
        return list(map(self._rewrites, sources, self.checked(texts, proposals)))

    def _add(
        self, texts: list[str], checked: list[list[Checked]], rows: list[int], more: list[list[Proposal]]
    ) -> None:
        """Checks the proposals of these rows that are new."""
        known = ({each.proposal.text for each in checked[row]} for row in rows)
        new = [[each for each in own if each.text not in old] for own, old in zip(more, known, strict=True)]
        for row, own in zip(rows, self.checked([texts[row] for row in rows], new), strict=True):
            checked[row] += own

    def checked(self, texts: Sequence[str], proposals: Sequence[Sequence[Proposal]]) -> list[list[Checked]]:
        pairs = [(text, each.text) for text, own in zip(texts, proposals, strict=True) for each in own]
        verdicts = iter(self.check.judge(pairs))
        return [[Checked(each, next(verdicts)) for each in own] for own in proposals]

    def _rewrites(self, source: Protected, checked: Sequence[Checked]) -> list[Rewrite]:
        """Every path to an output goes through here, so this is where the guarantees hold."""
        found, limit = [], self.decoding.max_words
        for proposal, verdict in checked:
            text = source.restore(proposal.text)
            if text is None or words(text) == words(source.text) or _mood(text) != _mood(source.text):
                continue
            if "\n" not in text and (not limit or len(text.split()) <= limit):
                scores = verdict.evidence(proposal.surprise) | {"changed": share_changed(source.text, text)}
                confidence = self.check.confidence(scores)
                found.append(Rewrite(text, confidence, confidence, scores, proposal.text))
        return found


def _mixed(text: str, checked: Sequence[Checked], count: int, length: str | None) -> list[Proposal]:
    """It may take several edits to reach a `length`. Cuts stand alone, as a rewording's edits do."""
    judged = [(each.proposal, each.verdict.hunks) for each in checked]
    divisible = ("reworded", "shorter") if length == "shorter" else ("reworded",)
    return recombined(text, judged, 2 * count + (4 if length else 1), count > 1 or bool(length), divisible)


def _weighed(rewrites: list[Rewrite], evidence: FormEvidence, form: str) -> list[Rewrite]:
    """With the form's own confidence in place of the check's."""
    weighed = []
    for rewrite, more in zip(rewrites, evidence.of([own.masked for own in rewrites]), strict=True):
        confidence = form_confidence(form, scores := rewrite.scores | more)
        weighed.append(rewrite._replace(confidence=confidence, score=confidence, scores=scores))
    return _best_first(weighed)


def _best_first(rewrites: list[Rewrite]) -> list[Rewrite]:
    """Of those that differ only in letter case and punctuation, the best."""
    best: dict[tuple[str, ...], Rewrite] = {}
    for rewrite in sorted(rewrites, key=lambda each: -each.score):
        best.setdefault(tuple(words(rewrite.text)), rewrite)
    return list(best.values())


def _mood(text: str) -> tuple[int, bool]:
    """A question stays one, and a sentence keeps its final mark or its lack of one."""
    return text.count("?"), text.rstrip("\"'”’)]*_").endswith((".", "!", "?", "…"))
