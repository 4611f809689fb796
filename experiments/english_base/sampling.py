"""Rewrites for readers to label, which then train the check and teach the generator."""

import random
from collections.abc import Iterator, Sequence

from polarized_vae.text.pretrained.edits import share_changed
from polarized_vae.text.pretrained.proposals import Attempt, likely_forms, propose, recombined
from polarized_vae.text.pretrained.rewriter import Rewriter
from polarized_vae.text.spans import Protected

_PART = 48
_RECOMBINATIONS = 2
_LEAST_CHANGE = 0.15
_PLAINLY_WRONG = 1.8  # nats of the check's cost: a label would teach it little


def sampled_rewrites(rewriter: Rewriter, sources: Sequence[str], seed: int = 0) -> Iterator[list[str]]:
    """[source, output, form], about three for each source, as `paraphrase` would find them."""
    rng, ordered = random.Random(seed), sorted(sources, key=len)
    for start in range(0, len(ordered), _PART):
        part = ordered[start : start + _PART]
        attempts = [
            [
                *(Attempt("reworded", rng.uniform(*costs)) for costs in ((0.8, 1.6), (1.8, 3.2))),
                *(Attempt(forms[0]), Attempt(rng.choice(forms[1:3]))),
            ]
            for forms in likely_forms(rewriter.decoder, part)
        ]
        checked = rewriter.checked(part, propose(rewriter.decoder, part, attempts))
        for source, own in zip(part, checked, strict=True):
            mixed = recombined(source, [(each.proposal, each.verdict.hunks) for each in own], _RECOMBINATIONS)
            doubtful = [each.proposal for each in own if each.verdict.cost < _PLAINLY_WRONG]
            for text, form in {each.text: each.form for each in (*mixed, *doubtful)}.items():
                if share_changed(source, text) >= _LEAST_CHANGE and Protected(source).restore(text):
                    yield [source, text, form]


def sampled_forms(rewriter: Rewriter, sources: Sequence[str], form: str) -> Iterator[list[str]]:
    """The same for a form that is asked for by name."""
    for source, found in zip(sources, rewriter.in_form(list(map(Protected, sources)), form), strict=True):
        yield from ([source, each.text, form] for each in found[:2])
