"""From a sentence and the wanted codes to ranked edits, or to the reason why there is none."""

from collections.abc import Iterable, Mapping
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
from polarized_vae.text.pretrained.attributes.attribution import Attribution
from polarized_vae.text.pretrained.attributes.changes import dropped_and_added
from polarized_vae.text.pretrained.attributes.clauses import replaced
from polarized_vae.text.pretrained.attributes.confidence import (
    IN_GAPS,
    LEAST_CONFIDENCE,
    LEAST_CONFIDENCE_OF_OPINION,
    OF_SENTENCE,
    Fit,
)
from polarized_vae.text.pretrained.attributes.drafts import Source
from polarized_vae.text.pretrained.attributes.entailment import Entailment
from polarized_vae.text.pretrained.attributes.proposals import Proposer, joined_scores
from polarized_vae.text.pretrained.attributes.sentence_edits import SentenceEdits
from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.screening import ONE_WORD, reason_to_leave
from polarized_vae.text.pretrained.sentences import Sentences, token_ids
from polarized_vae.text.spans import Protected, find_spans, phrases_to_keep

NOT_ASKED = "Only a subspace of labels or values can be edited, and none was asked to move."
ALREADY = "It has the wanted value already."
UNMARKED = "No word in it marks the opposite value."
NO_WORD = "It has no word that may change."

_TEMPERATURE = 0.3  # of the distances to the values: that of training gives only 0 and 1
_LEAST_CHANCE = 0.01
_DIGITS = 3


class _Task(NamedTuple):
    protected: Protected
    codes: Tensor
    wanted: dict[str, int]  # the class, for each labelled subspace
    moving: list[str]  # those in which the sentence has another class
    kept: dict[str, np.ndarray]  # for the others, the sentence's chance of each class


@dataclass(frozen=True)
class Editor:
    network: Network
    entailment: Entailment
    request: Request
    max_words: int
    generator: torch.Generator

    def __post_init__(self) -> None:
        phrases_to_keep(self.request.keep)
        if not 0 <= (least := self.request.min_confidence or 0) <= 1:
            raise InputError(f"The least confidence is {least:g}. Give 0 to 1.")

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
        infiller, text, (name, *others) = self.network.decoder, protected.masked, task.moving
        if not Source.of(infiller.tokenizer, text, self._fixed(text)).words:
            return [unchanged(protected.text, NO_WORD)]
        if not others and (edits := SentenceEdits.towards(infiller, name, task.wanted[name], text)):
            if edits.is_unmarked():
                return [unchanged(protected.text, UNMARKED)]
            found = self._of_sentence(task, edits)
            least = LEAST_CONFIDENCE if edits.keeps_meaning else LEAST_CONFIDENCE_OF_OPINION
        else:
            found, least = self._in_gaps(task), LEAST_CONFIDENCE
        least = least if self.request.min_confidence is None else self.request.min_confidence
        passed = [own for own in found if (own.confidence or 0) >= least]
        return sorted(passed, key=lambda own: -own.score)[: self.request.count] or [
            unchanged(protected.text, f"No edit reaches the confidence {least:g}.")
        ]

    def _of_sentence(self, task: _Task, edits: SentenceEdits) -> list[Candidate]:
        text, request = task.protected.masked, self.request
        proposed = edits.propose(
            self._fixed(text), task.codes, request.decoding, request.count, self.generator
        )
        kept = {edit: scores for edit, scores in proposed.items() if task.protected.restore(edit)}
        for edit, scores in kept.items():
            scores["unrelated"] = self.entailment.unrelated(
                text, edit, may_contradict=not edits.keeps_meaning
            )
            scores |= {"miss": self._miss(task, edit, task.moving), "drift": self._drift(task, edit)}
        return [self._candidate(task, edit, scores, OF_SENTENCE) for edit, scores in kept.items()]

    def _in_gaps(self, task: _Task) -> list[Candidate]:
        infiller, text, request = self.network.decoder, task.protected.masked, self.request
        moving = {name: task.wanted[name] for name in task.moving}
        attribution = Attribution(infiller, text, moving, self._fixed(text))
        if not (clauses := attribution.clauses()):
            return []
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
        joined = {new: own for new, own in joined.items() if task.protected.restore(new)}
        proposer.add_misfits([edit for own in joined.values() for edit in own])
        scored = {
            new: {"miss": self._miss(task, new, task.wanted)} | joined_scores(text, new, clauses, own)
            for new, own in joined.items()
        }
        return [self._candidate(task, new, scores, IN_GAPS) for new, scores in scored.items()]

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
        chances = {name: self._chances(name, own[name])[0] for name in markers}

        def lacks_value(name: str) -> bool:
            classes = {int(chances[name].argmax()), markers[name].predict(read.ids[0])}
            if classes != {wanted[name]}:
                return True
            edits = SentenceEdits.towards(self.network.decoder, name, wanted[name], text)
            return self.request.strength >= 1 and edits is not None and edits.finds_old_value()

        moved = (name for name in steered if not torch.allclose(codes[name], own[name].mean, atol=1e-4))
        moving = list(filter(lacks_value, moved))
        kept = {name: chances[name] for name in markers if name not in moving}
        return _Task(protected, inference.joined(codes)[0], wanted, moving, kept) if moving else ALREADY

    def _fixed(self, text: str) -> list[tuple[int, int]]:
        phrases = phrases_to_keep(self.request.keep)
        kept = (regex.finditer(rf"(?i)(?<!\w){regex.escape(phrase)}(?!\w)", text) for phrase in phrases)
        return find_spans(text) + [found.span() for own in kept for found in own]

    def _miss(self, task: _Task, text: str, names: Iterable[str]) -> float:
        """Of these wanted values, in nats. A chance is halved where the markers' classifier reads another."""
        (ids,), chance = token_ids(self.network.decoder.tokenizer, [text]), 1.0
        for name in names:
            chance *= float(self._chances_in(name, text)[task.wanted[name]])
            if name in task.moving and self.network.decoder.markers[name].predict(ids) != task.wanted[name]:
                chance /= 2
        return -np.log(max(chance, _LEAST_CHANCE))

    def _drift(self, task: _Task, text: str) -> float:
        """The probability that changes class, in the labelled subspace that should stay and moves most."""
        moved = (abs(self._chances_in(name, text) - before).sum() for name, before in task.kept.items())
        return max(moved, default=0.0) / 2

    def _chances_in(self, name: str, text: str) -> np.ndarray:
        read = Sentences.of(self.network.decoder.tokenizer, [text])
        return self._chances(name, inference.posterior(self.network, name, read))[0]

    def _chances(self, name: str, posteriors: Gaussian) -> np.ndarray:
        """[sentences, classes], by the distance to the nearest value of each class."""
        markers = self.network.decoder.markers[name]
        distances = value_distances(self.network.by_name[name], posteriors)
        nearest = [distances[:, markers.class_of_value == at].amin(1) for at in range(markers.classes)]
        return (-torch.stack(nearest, 1) / _TEMPERATURE).softmax(1).numpy()

    def _candidate(self, task: _Task, text: str, scores: Mapping[str, float], fit: Fit) -> Candidate:
        return Candidate(
            str(task.protected.restore(text)),
            round(fit.merit(scores, self.request.decoding.meaning_weight), _DIGITS),
            {name: round(float(value), _DIGITS) for name, value in scores.items()},
            *dropped_and_added(task.protected.masked, text),
            round(float(expit(fit.log_odds(scores))), _DIGITS),
        )
