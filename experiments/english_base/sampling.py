"""Rewrites for readers to label, which then train the check and teach the generator."""

import random
from collections.abc import Iterator, Sequence

from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.forms import FORMS
from polarized_vae.text.pretrained.proposals import Attempt, likely_forms, propose, recombined
from polarized_vae.text.pretrained.rewriter import Rewriter
from polarized_vae.text.spans import Protected

_PART = 48


def sampled_rewrites(rewriter: Rewriter, sources: Sequence[str], seed: int = 0) -> Iterator[list[str]]:
    """[source, output, form], about four for each source, chosen without the check."""
    rng, ordered = random.Random(seed), sorted(sources, key=len)
    for start in range(0, len(ordered), _PART):
        part = ordered[start : start + _PART]
        attempts = [
            [
                Attempt("reworded", rng.uniform(0, 1.2)),
                Attempt("reworded", rng.uniform(1.2, 3)),
                Attempt(own[0]),
                Attempt(rng.choice(own[1:4] if rng.random() < 0.6 else FORMS[1:])),
            ]
            for own in likely_forms(rewriter.decoder, part)
        ]
        for source, own in zip(part, propose(rewriter.decoder, part, attempts), strict=True):
            mixed = recombined(source, [(proposal, {}) for proposal in own], 1)
            for text, form in {each.text: each.form for each in (*mixed, *own)}.items():
                if words(text) != words(source) and Protected(source).restore(text):
                    yield [source, text, form]
