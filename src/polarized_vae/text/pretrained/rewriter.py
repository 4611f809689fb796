"""Sentences in, checked rewrites out: propose, check, recombine, rank."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.check import Check, Verdict
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.edits import LEAST_CHANGE, share_changed, words
from polarized_vae.text.pretrained.forms import CONSTRUCTIONS, FORMS
from polarized_vae.text.pretrained.proposals import (
    EXEMPLAR,
    Attempt,
    Proposal,
    likely_forms,
    propose,
    recombined,
)
from polarized_vae.text.spans import Protected

# A cost on copying makes the generator show the edits that it would make next.
# An attempt is a form's rank among those that suit the sentence, such a cost, and a jitter. Rank 0 rewords.
_ROUNDS = (
    ((0, 1.2, 0), (1, 0.0, 0)),
    ((0, 0.5, 0), (0, 2.2, 0), (2, 0.0, 0)),
    ((0, 1.0, 1), (0, 1.8, 2), (1, 0.3, 3), (3, 0.0, 0), (4, 0.0, 0)),
    ((0, 0.6, 4), (0, 1.4, 5), (0, 3.0, 0), (2, 0.3, 6), (5, 0.0, 0)),
    ((0, 1.0, 7), (0, 2.0, 8), (1, 0.8, 9), (3, 0.3, 10), (6, 0.0, 0)),
)
_SAFE = 0.92  # a confidence that further rounds would hardly raise
_FORMS_TRIED_FOR_EXEMPLAR = 6
_FORM_ATTEMPTS = ((0.0, 0), (1.0, 0), (2.0, 0), (0.0, 1), (0.5, 2))  # copy costs and jitters
_LENGTH_CHANGE = 0.15  # of the words, for `shorter` and `longer`
_COST_PER_DISTANCE = 10.0  # in the syntax subspace, against the confidence


class Rewrite(NamedTuple):
    text: str
    confidence: float
    score: float
    scores: dict[str, float]


class Checked(NamedTuple):
    proposal: Proposal
    verdict: Verdict


@dataclass(frozen=True)
class Rewriter:
    """Methods give each source's rewrites, best first, of any confidence. All keep the protected spans."""

    decoder: PretrainedDecoder
    check: Check
    styles: Callable[[Sequence[str]], Tensor]  # the codes of sentences, without the meaning's
    decoding: Decoding = Decoding()

    def paraphrases(self, sources: Sequence[Protected], count: int, least: float) -> list[list[Rewrite]]:
        """In rounds of attempts. A source that has `count` safe rewrites takes no part in the next."""
        texts = [source.masked for source in sources]
        forms = [["reworded", *own] for own in likely_forms(self.decoder, texts)]
        checked: list[list[Checked]] = [[] for _ in sources]
        found: list[list[Rewrite]] = [[] for _ in sources]
        for tried in _ROUNDS:
            safe = max(least, _SAFE)
            rows = [row for row, own in enumerate(found) if sum(e.confidence >= safe for e in own) < count]
            attempts = [
                [Attempt(forms[row][rank], cost, jitter=jitter) for rank, cost, jitter in tried]
                for row in rows
            ]
            self._add(texts, checked, rows, propose(self.decoder, [texts[row] for row in rows], attempts))
            judged = ([(each.proposal, each.verdict.hunks) for each in checked[row]] for row in rows)
            mixed = [
                recombined(texts[row], own, 2 * count + 1, supersets=count > 1)
                for row, own in zip(rows, judged, strict=True)
            ]
            self._add(texts, checked, rows, mixed)
            for row in rows:
                rewrites = self._rewrites(sources[row], checked[row])
                found[row] = _best_first([own for own in rewrites if own.scores["changed"] >= LEAST_CHANGE])
        return found

    def every_form(self, sources: Sequence[Protected]) -> list[list[Rewrite]]:
        texts = [source.masked for source in sources]
        proposals = propose(self.decoder, texts, [list(map(Attempt, FORMS))] * len(texts))
        return list(map(_best_first, map(self._rewrites, sources, self.checked(texts, proposals))))

    def in_form(self, sources: Sequence[Protected], form: str) -> list[list[Rewrite]]:
        """Only those that do have the form."""
        texts = [source.masked for source in sources]
        attempts = [[Attempt(form, cost, jitter=jitter) for cost, jitter in _FORM_ATTEMPTS]] * len(texts)
        checked, found = self.checked(texts, propose(self.decoder, texts, attempts)), []
        for source, own in zip(sources, map(self._rewrites, sources, checked), strict=True):
            formed = self.took_form([(source.text, each.text) for each in own], form)
            found.append(_best_first([each for each, has in zip(own, formed, strict=True) if has]))
        return found

    def took_form(self, pairs: Sequence[tuple[str, str]], form: str) -> list[bool]:
        """Of each (source, rewrite), whether the rewrite has the form."""
        if form not in ("shorter", "longer"):
            return self.have_form([text for _, text in pairs], form)
        growth = (len(words(text)) / max(len(words(source)), 1) - 1 for source, text in pairs)
        return [(share if form == "longer" else -share) >= _LENGTH_CHANGE for share in growth]

    @torch.no_grad()
    def have_form(self, texts: Sequence[str], form: str) -> list[bool]:
        """By each text's code. No text is shorter or longer on its own."""
        if form not in (*CONSTRUCTIONS, "active"):
            return [False] * len(texts)
        logits = self.decoder.constructions(self.styles(texts).to(self.decoder.places.device))
        if form == "active":
            return (logits[:, CONSTRUCTIONS.index("passive")] < 0).tolist()
        return (logits[:, CONSTRUCTIONS.index(form)] > 0).tolist()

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
                confidence = self.check.confidence(verdict.cost, proposal.surprise)
                changed = share_changed(source.text, text)
                scores = {"check_cost": verdict.cost, "surprise": proposal.surprise, "changed": changed}
                found.append(Rewrite(text, confidence, confidence, scores))
        return found


def _best_first(rewrites: list[Rewrite]) -> list[Rewrite]:
    """Of those that differ only in letter case and punctuation, the best."""
    best: dict[tuple[str, ...], Rewrite] = {}
    for rewrite in sorted(rewrites, key=lambda each: -each.score):
        best.setdefault(tuple(words(rewrite.text)), rewrite)
    return list(best.values())


def _mood(text: str) -> tuple[int, bool]:
    """A question stays one, and a sentence keeps its final mark or its lack of one."""
    return text.count("?"), text.rstrip("\"'”’)]*_").endswith((".", "!", "?", "…"))
