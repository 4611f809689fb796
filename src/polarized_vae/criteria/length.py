"""`length`: two sentences are alike if they have about as many words."""

from polarized_vae.criteria.base.numeric import NumericCriterion
from polarized_vae.criteria.mining.words import words_of
from polarized_vae.syntax.words import WORD_PATTERN


class Length(NumericCriterion):
    usage = "length"
    text_only = True
    measure = "difference in words"

    def defaults(self) -> tuple[float, float]:
        return 1, 4

    def content(self) -> tuple[object, ...]:
        return (*super().content(), WORD_PATTERN)

    def values(self) -> list[float | None]:
        return [float(len(words)) for words in words_of(self.corpus.examples)]
