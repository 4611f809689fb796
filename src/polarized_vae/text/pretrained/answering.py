"""One request, from its texts to their candidates: what to try for each sentence, and what may be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config
from polarized_vae.model.request import Request
from polarized_vae.support.errors import InputError, unknown_choice
from polarized_vae.syntax.words import dropped_and_added
from polarized_vae.text.answers import answer_texts, unchanged
from polarized_vae.text.pretrained.forms import NAMED_FORMS
from polarized_vae.text.pretrained.rewriter import Rewrite, Rewriter
from polarized_vae.text.pretrained.screening import reason_to_leave
from polarized_vae.text.spans import Protected, phrases_to_keep

_PART = 48  # sentences whose candidates are held at a time
_DIGITS = 3
# Of an exemplar's rewrites the nearest is shown, not the safest, so each needs better odds of being right.
_EXEMPLAR_ODDS = 2.4  # set on dev families with random exemplars
# A form suits few sentences, so lower odds show no more wrong rewrites in all.
_FORM_ODDS = 0.7  # set on real dev sentences

# From sentences, and the row of each one's text, to each one's rewrites or the reason why none was tried.
Search = Callable[[list[Protected], list[int]], Sequence[list[Rewrite] | str]]


@dataclass(frozen=True)
class Answering:
    rewriter: Rewriter
    config: Config
    request: Request

    def __post_init__(self) -> None:
        request = self.request
        phrases_to_keep(request.keep)
        if not 0 <= self._least <= 1:
            raise InputError(f"The least confidence is {self._least:g}. Give 0 to 1.")
        if request.form is not None and request.form not in NAMED_FORMS:
            raise unknown_choice("form", request.form, NAMED_FORMS)
        if request.form and request.template:
            raise InputError("A form and a template both say what structure to write. Give one of them.")

    @cached_property
    def _least(self) -> float:
        if self.request.min_confidence is not None:
            return self.request.min_confidence
        least = self.rewriter.check.threshold
        odds = _EXEMPLAR_ODDS if self.request.exemplars else _FORM_ODDS if self.request.form else 1
        return round(odds * least / (odds * least + 1 - least), 2)

    def paraphrases(self, texts: Sequence[str]) -> list[list[Candidate]]:
        request, rewriter = self.request, self.rewriter
        if request.form:
            return self._answers(texts, self._in_form, f"No rewrite in the form '{request.form}' reaches")
        if request.template is not None:
            return self._answers(
                texts, self._template_search(request.template), "No rewrite with that template reaches"
            )
        return self._answers(
            texts,
            lambda sources, _: rewriter.paraphrases(sources, request.count, self._least),
            "No rewrite reaches",
        )

    def transfers(
        self,
        texts: Sequence[str],
        styles: Callable[[list[str], list[int]], Tensor],
        generator: torch.Generator,
    ) -> list[list[Candidate]]:
        """`styles` gives the wanted style of sentences, from them and the row of each one's text."""

        def search(sources: list[Protected], rows: list[int]) -> list[list[Rewrite]]:
            wanted = styles([source.masked for source in sources], rows)
            if self.request.decoding.ranks:
                return self.rewriter.towards(sources, wanted)
            return self.rewriter.decoded(sources, wanted, generator)

        return self._answers(texts, search, "No rewrite that is nearer to the exemplar reaches")

    def _in_form(self, sources: list[Protected], _: list[int]) -> list[list[Rewrite] | str]:
        form = str(self.request.form)
        already = self.rewriter.detector(form).present([source.masked for source in sources])
        lacking = [own for own, has in zip(sources, already, strict=True) if not has]
        found = iter(self.rewriter.paraphrases(lacking, self.request.count, self._least, form))
        return [f"It has the {form} form already." if has else next(found) for has in already]

    def _template_search(self, brackets: str) -> Search:
        from polarized_vae.syntax.parser import Parser  # it loads numba
        from polarized_vae.syntax.templates import fits, read_template

        template, parser = read_template(brackets), Parser.load()

        def fitting(rewrites: list[Rewrite]) -> list[Rewrite]:
            trees = parser.parse([each.text for each in rewrites])
            return [each for each, tree in zip(rewrites, trees, strict=True) if fits(template, tree)]

        return lambda sources, _: list(map(fitting, self.rewriter.every_form(sources)))

    def _answers(self, texts: Sequence[str], search: Search, none_reaches: str) -> list[list[Candidate]]:
        keep, limit = phrases_to_keep(self.request.keep), self.config.text.max_words
        none_left = f"{none_reaches} the confidence {self._least:g}."

        def rewrite(rows: list[int], sentences: list[str]) -> list[list[Candidate]]:
            sources = [Protected(sentence, keep) for sentence in sentences]
            found: list[list[Rewrite] | str] = [
                reason_to_leave(own.text, own.masked, limit) or [] for own in sources
            ]
            tried = sorted((at for at, own in enumerate(found) if not own), key=lambda at: len(sentences[at]))
            for start in range(0, len(tried), _PART):
                part = tried[start : start + _PART]
                for at, own in zip(
                    part, search([sources[at] for at in part], [rows[at] for at in part]), strict=True
                ):
                    found[at] = own
            return [
                [unchanged(sentence, own)]
                if isinstance(own, str)
                else self._shown(sentence, own) or [unchanged(sentence, none_left)]
                for sentence, own in zip(sentences, found, strict=True)
            ]

        return answer_texts(texts, rewrite)

    def _shown(self, sentence: str, rewrites: list[Rewrite]) -> list[Candidate]:
        passed = [each for each in rewrites if each.confidence >= self._least][: self.request.count]
        return [
            Candidate(
                each.text,
                round(each.score, _DIGITS),
                {name: round(value, _DIGITS) for name, value in each.scores.items()},
                *dropped_and_added(sentence, each.text),
                confidence=round(each.confidence, _DIGITS),
            )
            for each in passed
        ]
