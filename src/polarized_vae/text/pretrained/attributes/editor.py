"""From a sentence and the wanted codes to ranked edits, or to the reason why there is none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex
import torch
from scipy.special import expit
from torch import Tensor

from polarized_vae.candidate import Candidate
from polarized_vae.model import inference
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.steering import value_distances
from polarized_vae.proximity import Gaussian
from polarized_vae.support.errors import InputError
from polarized_vae.text.answers import HEADING, unchanged
from polarized_vae.text.pretrained.attributes.attribution import Attribution, MarkedClause
from polarized_vae.text.pretrained.attributes.changes import dropped_and_added, word_scores
from polarized_vae.text.pretrained.attributes.clauses import as_sentence, replaced
from polarized_vae.text.pretrained.attributes.confidence import LEAST_CONFIDENCE, log_odds
from polarized_vae.text.pretrained.attributes.entailment import Entailment
from polarized_vae.text.pretrained.attributes.fluency import misfits
from polarized_vae.text.pretrained.attributes.proposals import ClauseEdit, Proposer
from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.screening import ONE_WORD, reason_to_leave
from polarized_vae.text.pretrained.sentences import Sentences
from polarized_vae.text.spans import Protected, find_spans, phrases_to_keep

NOT_ASKED = "Only a subspace of labels or values can be edited, and none was asked to move."
ALREADY = "It has the wanted value already."
NO_WORD = "It has no word that may change."

_TEMPERATURE = 0.3  # of the distances to the values: that of training gives only 0 and 1
_LEAST_CHANCE = 0.01
_FULL_MOVE = 1.2  # of a clause's margin
_DIGITS = 3


class _Task(NamedTuple):
    protected: Protected
    codes: Tensor
    wanted: dict[str, int]  # the class, for each labelled subspace
    moving: list[str]  # those in which the sentence has another class


@dataclass(frozen=True)
class Editor:
    network: Network
    entailment: Entailment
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
        infiller, text, request = self.network.decoder, protected.masked, self.request
        moving = {name: task.wanted[name] for name in task.moving}
        attribution = Attribution(infiller, text, moving, self._fixed(text))
        if not (clauses := attribution.clauses()):
            return [unchanged(protected.text, NO_WORD)]
        proposer = Proposer(
            infiller,
            self.entailment if all(infiller.markers[name].has_opposites for name in moving) else None,
            attribution,
            task.codes,
            request.decoding,
            request.count,
            self.generator,
        )
        joined = {
            replaced(text, [(edit.marked.clause, edit.text) for edit in own]): own
            for own in proposer.propose(clauses, moving)
        }
        found = self._candidates(
            task, clauses, {new: own for new, own in joined.items() if protected.restore(new)}
        )
        passed = [own for own in found if (own.confidence or 0) >= self._least]
        return sorted(passed, key=lambda own: -own.score)[: request.count] or [
            unchanged(protected.text, f"No edit reaches the confidence {self._least:g}.")
        ]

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

    def _fixed(self, text: str) -> list[tuple[int, int]]:
        phrases = phrases_to_keep(self.request.keep)
        kept = (regex.finditer(rf"(?i)(?<!\w){regex.escape(phrase)}(?!\w)", text) for phrase in phrases)
        return find_spans(text) + [found.span() for own in kept for found in own]

    def _chance_of_wanted(self, task: _Task, text: str) -> float:
        """That it has every wanted value. Halved where the markers' classifier reads another."""
        read, chance = Sentences.of(self.network.decoder.tokenizer, [text]), 1.0
        for name, wanted in task.wanted.items():
            chance *= float(self._chances(name, inference.posterior(self.network, name, read))[0, wanted])
            if name in task.moving and self.network.decoder.markers[name].predict(read.ids[0]) != wanted:
                chance /= 2
        return chance

    def _chances(self, name: str, posteriors: Gaussian) -> np.ndarray:
        """[sentences, classes], by the distance to the nearest value of each class."""
        markers = self.network.decoder.markers[name]
        distances = value_distances(self.network.by_name[name], posteriors)
        nearest = [distances[:, markers.class_of_value == at].amin(1) for at in range(markers.classes)]
        return (-torch.stack(nearest, 1) / _TEMPERATURE).softmax(1).numpy()

    def _candidates(
        self, task: _Task, clauses: Sequence[MarkedClause], proposals: Mapping[str, list[ClauseEdit]]
    ) -> list[Candidate]:
        parts = list(
            {(own.marked.clause, own.text): own for each in proposals.values() for own in each}.values()
        )
        pairs = [(as_sentence(own.marked.text), as_sentence(own.text)) for own in parts]
        for own, misfit in zip(parts, misfits(self.network.decoder, task.codes, pairs), strict=True):
            own.scores["misfit"] = misfit
        return [self._candidate(task, clauses, text, edits) for text, edits in proposals.items()]

    def _candidate(
        self, task: _Task, clauses: Sequence[MarkedClause], text: str, edits: Sequence[ClauseEdit]
    ) -> Candidate:
        source, chance = task.protected.masked, self._chance_of_wanted(task, text)
        edited = {own.marked.clause for own in edits}
        left = [own.strength for own in clauses if own.clause not in edited]
        of_words = word_scores(source, text, {})
        scores = {
            "miss": -np.log(max(chance, _LEAST_CHANCE)),
            "unmoved": max(0, *(own.scores["shift"] + _FULL_MOVE for own in edits)),
            **{name: max(own.scores[name] for own in edits) for name in ("unrelated", "misfit", "surprise")},
            "words_changed": of_words["words_changed"] - len(edits),
            "clauses_left": len(left),
            "strength_left": max([0, *left]),
            **{name: of_words[name] for name in ("negates", "repeats")},
        }
        return Candidate(
            str(task.protected.restore(text)),
            round(log_odds(scores, self.request.decoding.meaning_weight), _DIGITS),
            {name: round(float(value), _DIGITS) for name, value in scores.items()},
            *dropped_and_added(source, text),
            round(float(expit(log_odds(scores))), _DIGITS),
        )
