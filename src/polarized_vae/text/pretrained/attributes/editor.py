"""From a sentence and the wanted codes to ranked edits, or to the reason why there is none."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from polarized_vae.candidate import Candidate
from polarized_vae.model import inference
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.steering import value_distances
from polarized_vae.proximity import Gaussian
from polarized_vae.support.errors import InputError
from polarized_vae.text.answers import HEADING, unchanged
from polarized_vae.text.pretrained.attributes.drafts import Draft, Source
from polarized_vae.text.pretrained.attributes.filling import Filled, Job, fill_gaps
from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.screening import ONE_WORD, reason_to_leave
from polarized_vae.text.pretrained.sentences import Sentences
from polarized_vae.text.spans import Protected, find_spans, phrases_to_keep

NOT_ASKED = "Only a subspace of labels or values can be edited, and none was asked to move."
ALREADY = "It has the wanted value already."
NO_MARKER = "No word that may change marks another value."

# Chosen on the reviews' dev rows.
LEAST_CONFIDENCE = 0.5
COSTS = {
    "miss": 4.0,
    "evidence_left": 4.0,
    "surprise": 0.7,
    "distance": 2.0,
    "words_changed": 0.7,
    "neutral_dropped": 2.2,
    "repeats": 6.0,
}
_BEAM = 4
_TEMPERATURE = 0.3  # of the distances to the values: that of training gives only 0 and 1
_TOLERATED = 0.8  # evidence against the wanted value that a neutral word may have
_WRONG_WORD = 2.0  # nats in the beam, for each unit of a token's evidence beyond that
_MARKED = 1.6  # evidence from which a word may be dropped at no cost
_DIGITS = 3

_NEGATION = regex.compile(r"not|no|never|cannot|.*n't")
# The infiller readily puts "not" where a masked adjective stood, which seldom is where it belongs.
_MISPLACED_NEGATION = regex.compile(
    r"(?i)\b(?:very|so|too|quite|pretty|super|than|most|more|extremely|highly|such|an?|the) "
    r"(?:not|no|never)\b"
)


class _Task(NamedTuple):
    protected: Protected
    codes: Tensor
    wanted: dict[str, int]  # the class, for each labelled subspace
    moving: list[str]  # those in which the sentence has another class


@dataclass(frozen=True)
class Editor:
    network: Network
    request: Request
    max_words: int
    generator: torch.Generator

    def __post_init__(self) -> None:
        phrases_to_keep(self.request.keep)
        if not 0 <= self._least <= 1:
            raise InputError(f"The least confidence is {self._least:g}. Give 0 to 1.")

    @property
    def _least(self) -> float:
        return LEAST_CONFIDENCE if self.request.min_confidence is None else self.request.min_confidence

    def edit(self, sentence: str, towards: Mapping[str, Tensor]) -> list[Candidate]:
        """`towards` has a code for each subspace that is to move."""
        protected = Protected(sentence, phrases_to_keep(self.request.keep))
        if not (sentence.isupper() and sentence.isascii() and len(words(sentence)) > 1):
            return self._edit(protected, towards)
        # The backbone reads capitals in small pieces, and understands them poorly.
        lowered = Protected(sentence.capitalize(), phrases_to_keep(self.request.keep))
        found = [own._replace(text=own.text.upper()) for own in self._edit(lowered, towards)]
        return [own for own in found if protected.restore(own.text)] or self._edit(protected, towards)

    def _edit(self, protected: Protected, towards: Mapping[str, Tensor]) -> list[Candidate]:
        if isinstance(task := self._task(protected, towards), str):
            return [unchanged(protected.text, task)]
        source, evidence = self._marked(task, protected.masked)
        if not (rounds := source.drafts(evidence)):
            return [unchanged(protected.text, NO_MARKER)]
        marks = {source.spelt(at): value for at, value in enumerate(evidence.tolist())}
        for drafts in rounds if self.request.decoding.ranks else [rounds[0][:1]]:
            edits = self._edits(task, drafts)
            passed = [
                self._candidate(task, marks, own, confidence)
                for own, confidence in zip(edits, self._confidences(task, edits).tolist(), strict=True)
                if confidence >= self._least
            ]
            if passed:
                return sorted(passed, key=lambda own: -own.score)[: self.request.count]
        return [unchanged(protected.text, f"No edit reaches the confidence {self._least:g}.")]

    def _task(self, protected: Protected, towards: Mapping[str, Tensor]) -> _Task | str:
        text, markers = protected.masked, self.network.decoder.markers
        if not (steered := [name for name in markers if name in towards]):
            return NOT_ASKED
        # "Excellent!" and "Great Phone" have no paraphrase, but they do have an opposite.
        if (reason := reason_to_leave(protected.text, text, self.max_words)) not in (None, ONE_WORD, HEADING):
            return str(reason)
        read = Sentences.of(self.network.decoder.tokenizer, [text])
        own = {name: inference.posterior(self.network, name, read) for name in self.network.by_name}
        codes = {name: found.mean for name, found in own.items()}
        codes |= {name: codes[name].lerp(towards[name], self.request.strength) for name in steered}
        wanted = {
            name: int(self._chances(name, own[name]._replace(mean=codes[name])).argmax()) for name in markers
        }
        moving = [
            name
            for name in steered
            if not torch.allclose(codes[name], own[name].mean, atol=1e-4)
            and {int(self._chances(name, own[name]).argmax()), markers[name].predict(read.ids[0])}
            != {wanted[name]}
        ]
        return _Task(protected, inference.joined(codes)[0], wanted, moving) if moving else ALREADY

    def _marked(self, task: _Task, text: str) -> tuple[Source, np.ndarray]:
        """Its words outside the protected spans, and each one's evidence against the wanted values."""
        infiller, phrases = self.network.decoder, phrases_to_keep(self.request.keep)
        kept = (regex.finditer(rf"(?i)(?<!\w){regex.escape(phrase)}(?!\w)", text) for phrase in phrases)
        fixed = find_spans(text) + [found.span() for own in kept for found in own]
        source = Source.of(infiller.tokenizer, text, fixed)
        against = [infiller.markers[name].evidence(source.ids, task.wanted[name]) for name in task.moving]
        return source, source.by_word(np.max(against, 0))

    def _edits(self, task: _Task, drafts: list[Draft]) -> list[Filled]:
        """Those that change a word, keep every span, and misplace no negation."""
        decoding, infiller = self.request.decoding, self.network.decoder
        costs = np.zeros(len(infiller.writable), np.float32)
        for name in task.moving:
            scores = infiller.markers[name].of_tokens(infiller.writable_embeddings)
            costs += _WRONG_WORD * (scores.max(1) - scores[:, task.wanted[name]] - _TOLERATED).clip(0)
        jobs = [Job(draft, task.codes, costs) for draft in drafts]
        width = max(_BEAM, self.request.count) if decoding.ranks else decoding.beam
        found = [each for own in fill_gaps(infiller, jobs, width, decoding, self.generator) for each in own]
        likeliest = {own.text: own for own in sorted(found, key=lambda own: -own.surprise)}
        text, misplaced = task.protected.masked, _MISPLACED_NEGATION.findall
        return [
            own
            for own in likeliest.values()
            if words(own.text) not in ([], words(text))
            and len(misplaced(own.text)) <= len(misplaced(text))
            and task.protected.restore(own.text)
        ]

    def _confidences(self, task: _Task, edits: list[Filled]) -> np.ndarray:
        """That each has every wanted value. Halved where the markers' classifier reads another."""
        read = Sentences.of(self.network.decoder.tokenizer, [own.text for own in edits])
        confidences = np.ones(len(edits))
        for name, wanted in task.wanted.items() if edits else ():
            confidences *= self._chances(name, inference.posterior(self.network, name, read))[:, wanted]
            if name in task.moving:
                confidences[
                    [self.network.decoder.markers[name].predict(ids) != wanted for ids in read.ids]
                ] /= 2
        return confidences

    def _chances(self, name: str, posteriors: Gaussian) -> np.ndarray:
        """[sentences, classes], by the distance to the nearest value of each class."""
        markers = self.network.decoder.markers[name]
        distances = value_distances(self.network.by_name[name], posteriors)
        nearest = [distances[:, markers.class_of_value == at].amin(1) for at in range(markers.classes)]
        return (-torch.stack(nearest, 1) / _TEMPERATURE).softmax(1).numpy()

    def _candidate(
        self, task: _Task, marks: Mapping[str, float], edit: Filled, confidence: float
    ) -> Candidate:
        """`marks` has the evidence of the source's words."""
        before, after = words(task.protected.masked), words(edit.text)
        dropped, added = (
            [*(Counter(a) - Counter(b)).elements()] for a, b in ((before, after), (after, before))
        )
        edited, evidence = self._marked(task, edit.text)
        spelt = list(map(edited.spelt, range(len(evidence))))
        negations = [at for at, word in enumerate(spelt) if word in added and _NEGATION.fullmatch(word)]
        negated = {at + step for at in negations for step in (1, 2, 3)}
        # A word that stays is judged in the source too: a flipped sentence hides the evidence of the rest.
        left = [
            value if at in negated else max(value, marks.get(spelt[at], 0))
            for at, value in enumerate(evidence.tolist())
        ]
        lost = np.array([marks.get(word, 0) for word in dropped if word not in ("a", "an")])
        scores = {
            "miss": -np.log(max(confidence, 1e-9)),
            "evidence_left": sum(max(value - _TOLERATED, 0) for value in left),
            "surprise": edit.surprise,
            "distance": edit.distance,
            "words_changed": Levenshtein.distance(before, after),
            "neutral_dropped": (_MARKED - lost).clip(0, 1).sum(),
            "repeats": sum(after.count(word) > 1 for word in set(added) if len(word) > 3),
        }
        scaled = dict.fromkeys(("words_changed", "neutral_dropped"), self.request.decoding.meaning_weight)
        cost = sum(COSTS[name] * scaled.get(name, 1) * float(value) for name, value in scores.items())
        return Candidate(
            str(task.protected.restore(edit.text)),
            round(-cost, _DIGITS),
            {name: round(float(value), _DIGITS) for name, value in scores.items()},
            dropped,
            added,
            round(confidence, _DIGITS),
        )
