"""What every medium of text shares."""

import logging
from collections.abc import Sequence

import numpy as np

from polarized_vae.config import Config
from polarized_vae.data import Corpus
from polarized_vae.model.inputs import Examples
from polarized_vae.model.medium import Medium, OwnCodec, OwnInputs
from polarized_vae.support.errors import ExampleError, require_unicode
from polarized_vae.syntax.words import too_long

logger = logging.getLogger(__name__)

_SHOWN_LENGTH = 14  # tokens


def require_text(example: object, index: int) -> None:
    if not isinstance(example, str):
        raise ExampleError(index, f"is {example!r}, not text. Give strings, with '' for a missing one.")
    require_unicode(example, index)


class TextMedium(Medium[OwnCodec, OwnInputs]):
    blank, suffix = "", ".txt"

    def listed(self, examples: Examples) -> list[str]:
        return [examples] if isinstance(examples, str) else list(examples)

    def require_sentences(self, examples: Sequence[str]) -> None:
        """Refuses, with an `ExampleError`, an example that is not text or has too many words."""
        for index, text in enumerate(examples):
            require_text(text, index)
            if too_long(text, limit := self.config.text.max_words):
                fault = f"has more than the {limit} words that this model reads."
                raise ExampleError(index, f"{fault} Split it into sentences.")

    def to_bytes(self, output: str) -> bytes:
        return output.encode()

    @classmethod
    def usable(cls, corpus: Corpus, config: Config, role: str) -> Corpus:
        limit = config.text.max_words
        fits = np.array([bool(text.strip()) and not too_long(text, limit) for text in corpus.examples], bool)
        if fits.all():
            return corpus
        logger.warning(
            "Left out %s %s examples that do not have 1 to %d words, such as '%.60s…'. "
            "Split them into sentences, or raise text.max_words.",
            *(f"{np.sum(~fits):,}", role, limit, corpus.examples[fits.argmin()]),
        )
        return corpus.select(np.flatnonzero(fits))

    def shown(self, corpus: Corpus, inputs: OwnInputs, count: int) -> list[str]:
        order = np.random.default_rng(0).permutation(len(corpus))
        short_first = order[np.argsort(inputs.lengths[order] > _SHOWN_LENGTH, kind="stable")]
        return [corpus.examples[index] for index in np.resize(short_first, count)]
