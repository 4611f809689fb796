"""Where a sentence holds the values that it is to lose: in which clauses, and in which of their words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polarized_vae.text.pretrained.attributes.clauses import Clause, as_sentence, clauses_of
from polarized_vae.text.pretrained.attributes.decoder import Infiller
from polarized_vae.text.pretrained.attributes.drafts import Source
from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.sentences import token_ids

_OF_STRONGEST_WORD = 0.2  # its evidence adds to a clause's margin, which a long clause dilutes
_LEAST_ALONE = 3  # words: a shorter clause needs its sentence to be understood
_OCCLUDED, _OF_OCCLUSION = 10, 2.0  # words of a clause, and the weight of what their loss takes from it


class MarkedClause(NamedTuple):
    clause: Clause
    text: str
    strength: float  # how firmly it holds an old value
    context: Source  # what the infiller reads
    place: Clause  # in the context
    evidence: dict[int, float]  # by word of the context, for those of the clause that may change


class Attribution:
    def __init__(
        self, infiller: Infiller, text: str, wanted: Mapping[str, int], fixed: Sequence[tuple[int, int]]
    ) -> None:
        """`wanted` has the class of each subspace that is to move. No word in `fixed` may change."""
        self._tokenizer, self._text, self._fixed = infiller.tokenizer, text, fixed
        (ids,) = token_ids(self._tokenizer, [text])
        markers = {name: infiller.markers[name] for name in wanted}
        self._moves = [
            (own, own.rival(own.scores(ids), wanted[name]), wanted[name]) for name, own in markers.items()
        ]

    def margin(self, clause: str) -> float:
        """Above 0 if the clause alone has an old value rather than the wanted one."""
        if not words(clause):
            return 0.0
        (ids,) = token_ids(self._tokenizer, [as_sentence(clause)])
        return max(float(np.subtract(*own.scores(ids)[[old, new]])) for own, old, new in self._moves)

    def clauses(self) -> list[MarkedClause]:
        """Those with a word that may change, the strongest first."""
        whole = Source.of(self._tokenizer, self._text, self._fixed)
        found = (self._marked(clause, whole, clause) for clause in clauses_of(self._text))
        return sorted((own for own in found if own.evidence), key=lambda own: -own.strength)

    def alone(self, marked: MarkedClause) -> MarkedClause:
        """As its own context, unless it is too short to be understood so."""
        text, offset = marked.text, marked.clause.start
        if len(words(text)) < _LEAST_ALONE:
            return marked
        fixed = [(start - offset, stop - offset) for start, stop in self._fixed]
        context = Source.of(self._tokenizer, text + "." * text[-1].isalnum(), fixed)
        found = self._marked(marked.clause, context, Clause(0, len(text)))
        return found._replace(strength=marked.strength) if found.evidence else marked

    def occluded(self, marked: MarkedClause) -> dict[int, float]:
        """The evidence, plus what the clause loses without each word: "return" marks only in context."""
        text, (start, stop), found = marked.context.text, marked.place, dict(marked.evidence)
        whole = self.margin(marked.text)
        for at in sorted(found, key=lambda at: -found[at])[:_OCCLUDED]:
            word = marked.context.words[at]
            without = text[start : word.start] + text[word.stop : stop]
            found[at] += _OF_OCCLUSION * (whole - self.margin(without))
        return found

    def _marked(self, clause: Clause, context: Source, place: Clause) -> MarkedClause:
        text = self._text[clause.start : clause.stop]
        against = context.by_word(np.max([own.evidence(context.ids, new) for own, _, new in self._moves], 0))
        evidence = {
            at: float(against[at])
            for at, word in enumerate(context.words)
            if place.start <= word.start < place.stop
        }
        strength = self.margin(text) + _OF_STRONGEST_WORD * max(evidence.values(), default=0)
        return MarkedClause(clause, text, strength, context, place, evidence)
