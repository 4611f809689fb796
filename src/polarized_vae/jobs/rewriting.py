"""The options that every rewriting job takes."""

from collections.abc import Sequence
from typing import NamedTuple

from polarized_vae.candidate import Candidate
from polarized_vae.config import Decoding
from polarized_vae.model import PolarizedVAE


class Rewriting(NamedTuple):
    form: str | None = None
    template: str | None = None
    keep: Sequence[str] | None = None
    min_confidence: float | None = None
    max_words: int | None = None

    def candidates(self, model: PolarizedVAE, texts: list[str], count: int) -> list[list[Candidate]]:
        return model.paraphrase(
            texts,
            count=count,
            form=self.form,
            template=self.template,
            keep=self.keep or None,
            min_confidence=self.min_confidence,
            decoding=Decoding.parse({"max_words": self.max_words}),
        )
