"""What every medium of text shares."""

import logging
from collections.abc import Sequence

import numpy as np

from polarized_vae.config import Config
from polarized_vae.data import Corpus, examples_in, is_table
from polarized_vae.model.inputs import Examples
from polarized_vae.model.medium import Medium, OwnCodec, OwnInputs
from polarized_vae.support.errors import ExampleError, InputError, require_unicode
from polarized_vae.syntax.words import split_words, too_long

logger = logging.getLogger(__name__)

_SHOWN_LENGTH = 14  # tokens
_OUTLIERS = 0.05  # the share of training texts that may be left out as over-long
_HELD_OUT_OUTLIERS = 0.5  # a dev split may be a handful of texts


def require_text(example: object, index: int) -> None:
    if not isinstance(example, str):
        raise ExampleError(index, f"is {example!r}, not text. Give strings, with '' for a missing one.")
    require_unicode(example, index)


def within_word_limit(corpus: Corpus, limit: int, role: str, fix: str) -> Corpus:
    """`corpus` without its few over-long texts, which a warning counts. Refuses more than a few."""
    fits = np.array([bool(text.strip()) and not too_long(text, limit) for text in corpus.examples], bool)
    if fits.all():
        return corpus
    count, first = np.sum(~fits), fits.argmin()
    place = f" ({corpus.places[first]})" if corpus.places else ""
    fault = f"do not have 1 to {limit} words, such as '{corpus.examples[first]:.60}…'{place}."
    if count > len(corpus) * (_OUTLIERS if role == "training" else _HELD_OUT_OUTLIERS):
        longest = max(len(split_words(text)) for text in corpus.examples)
        raise InputError(
            f"{count:,} of {len(corpus):,} {role} examples {fault} The longest has {longest:,}. {fix}"
        )
    logger.warning("Left out %s %s examples that %s %s", f"{count:,}", role, fault, fix)
    return corpus.select(np.flatnonzero(fits))


class TextMedium(Medium[OwnCodec, OwnInputs]):
    blank, suffix = "", ".txt"

    def listed(self, examples: Examples) -> list[str]:
        if is_table(examples):
            return examples_in(examples, paths=False)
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
        fix = "Split them into sentences, or raise text.max_words and decoder.max_words with --set."
        return within_word_limit(corpus, limit, role, fix)

    def shown(self, corpus: Corpus, inputs: OwnInputs, count: int) -> list[str]:
        order = np.random.default_rng(0).permutation(len(corpus))
        short_first = order[np.argsort(inputs.lengths[order] > _SHOWN_LENGTH, kind="stable")]
        return [corpus.examples[index] for index in np.resize(short_first, count)]
