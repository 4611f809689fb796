"""What every medium of text shares."""

from collections.abc import Sequence

import numpy as np

from polarized_vae.config import MAX_SIZE, Config
from polarized_vae.data import Corpus, examples_in, is_table
from polarized_vae.model.inputs import Examples
from polarized_vae.model.medium import Medium, OwnCodec, OwnInputs
from polarized_vae.support.errors import ExampleError, InputError, require_unicode
from polarized_vae.syntax.words import split_words, too_long

_SHOWN_LENGTH = 14  # tokens


def require_text(example: object, index: int) -> None:
    if not isinstance(example, str):
        raise ExampleError(index, f"is {example!r}, not text. Give strings, with '' for a missing one.")
    require_unicode(example, index)


def listed_texts(examples: Examples) -> list[str]:
    if is_table(examples):
        return examples_in(examples, paths=False)
    return [examples] if isinstance(examples, str) else list(examples)


def require_word_limit(corpora: Sequence[Corpus], limit: int, most: int | None = None) -> None:
    """Refuses a blank or over-long text. `most` is as high as training could set the limit."""
    long: list[tuple[int, str, str]] = []
    for corpus in corpora:
        for index, text in enumerate(corpus.examples):
            if not text.strip():
                raise InputError(f"Example {index + 1} is blank. Delete it.")
            if too_long(text, limit):
                place = f" ({corpus.places[index]})" if corpus.places else ""
                long.append((len(split_words(text)), text, place))
    if not long:
        return
    words, text, place = max(long, key=lambda own: own[0])
    fix = "Split such texts into sentences"
    if most and words <= most:
        fix += f", or pass --set text.max_words={words}"
    elif most:
        fix += f": --set text.max_words=N allows at most {most:,} for this model"
        fix += ", and more with --recipe general" * (most < MAX_SIZE)
    raise InputError(
        f"{len(long):,} of {sum(map(len, corpora)):,} examples have more than {limit:,} words. "
        f"The longest has {words:,}: '{text:.60}…'{place}. {fix}."
    )


class TextMedium(Medium[OwnCodec, OwnInputs]):
    blank, suffix = "", ".txt"

    def listed(self, examples: Examples) -> list[str]:
        return listed_texts(examples)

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
    def check_data(cls, corpora: Sequence[Corpus], config: Config) -> None:
        from polarized_vae.syntax.parser import MAX_WORDS  # slow to import

        require_word_limit(corpora, config.text.max_words, MAX_WORDS if config.parsed else MAX_SIZE)

    def shown(self, corpus: Corpus, inputs: OwnInputs, count: int) -> list[str]:
        order = np.random.default_rng(0).permutation(len(corpus))
        short_first = order[np.argsort(inputs.lengths[order] > _SHOWN_LENGTH, kind="stable")]
        return [corpus.examples[index] for index in np.resize(short_first, count)]
