"""Rewrites for readers to label, which then train the check and teach the generator."""

import random
from collections.abc import Iterator, Sequence

from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.forms import NAMED_FORMS
from polarized_vae.text.pretrained.proposals import EXEMPLAR, Attempt, likely_forms, propose, recombined
from polarized_vae.text.pretrained.rewriter import Rewriter
from polarized_vae.text.spans import Protected

_PART = 48
_PLAINLY_WRONG = 3.0  # nats of the check's cost
_OF_PLAINLY_WRONG = 0.25  # the share that is still read


def sampled_rewrites(rewriter: Rewriter, sources: Sequence[str], seed: int = 0) -> Iterator[list[str]]:
    """[source, output, form], about four for each source, from every way in which the product decodes."""
    rng, ordered = random.Random(seed), sorted(sources, key=len)
    for start in range(0, len(ordered), _PART):
        part = ordered[start : start + _PART]
        styles = rewriter.styles(rng.sample(sources, len(part)))
        attempts = []
        for style, forms in zip(styles, likely_forms(rewriter.decoder, part), strict=True):
            others = [
                *map(Attempt, forms[1:3]),
                Attempt(rng.choice(NAMED_FORMS)),
                Attempt(EXEMPLAR, 0, style),
            ]
            costs = rng.uniform(0.2, 1.3), rng.uniform(1.3, 3)
            attempts.append(
                [*(Attempt("reworded", own) for own in costs), Attempt(forms[0]), rng.choice(others)]
            )
        for source, checked in zip(
            part, rewriter.checked(part, propose(rewriter.decoder, part, attempts)), strict=True
        ):
            mixed = recombined(source, [(each.proposal, each.verdict.hunks) for each in checked], 1)
            doubtful = [
                each.proposal
                for each in checked
                if each.verdict.cost < _PLAINLY_WRONG or rng.random() < _OF_PLAINLY_WRONG
            ]
            for text, form in {each.text: each.form for each in (*mixed, *doubtful)}.items():
                if words(text) != words(source) and Protected(source).restore(text):
                    yield [source, text, "" if form == EXEMPLAR else form]
