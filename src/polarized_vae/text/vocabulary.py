"""Text to word ids and back."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Self

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from polarized_vae.config import TextConfig
from polarized_vae.support.errors import InputError
from polarized_vae.support.typography import straight, visible
from polarized_vae.syntax.words import WORD_PATTERN, join_words, looks_tokenized, spaces_before, split_words
from polarized_vae.text.placeholders import without_private_spans
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN, Sequences

_TOKENIZER, _CASING = "tokenizer.json", "casing.json"
_SPECIAL = {"<unk>": UNKNOWN, "</s>": BOUNDARY}
_CHUNK = 8192


class Vocabulary:
    """A word-level tokenizer, with the letter case and the spacing that its training text usually had."""

    FILES: tuple[str, ...] = (_TOKENIZER, _CASING)

    def __init__(
        self, tokenizer: Tokenizer, spellings: dict[str, str], capitalise: bool, tokenized: bool = False
    ) -> None:
        self._tokenizer, self._spellings = tokenizer, spellings
        self.capitalises, self._tokenized = capitalise, tokenized
        ids = tokenizer.get_vocab()
        self._written = [spellings.get(word, word) for word in sorted(ids, key=ids.__getitem__)]

    @classmethod
    def fit(cls, texts: Sequence[str], config: TextConfig) -> Self:
        """Keeps the commonest words. A sentence's first word says nothing about that word's usual case."""
        normalizer = normalizers.Sequence([normalizers.NFC(), *[normalizers.Lowercase()] * config.lowercase])
        first: Counter[str] = Counter()
        later: Counter[str] = Counter()
        learnt = texts if config.learn_spans else map(without_private_spans, map(visible, texts))
        for words in map(split_words, learnt):
            first.update(words[:1])
            later.update(words[1:])
        counts: Counter[str] = Counter()
        usual: dict[str, str] = {}
        for written, count in later.most_common():
            word = normalizer.normalize_str(written)
            counts[word] += count
            usual.setdefault(word, written)
        for written, count in first.items():
            counts[normalizer.normalize_str(written)] += count
        common = counts.most_common(config.vocabulary_size - len(_SPECIAL))
        kept = [word for word, count in common if count >= config.min_count]
        if not kept:
            raise InputError(f"No word occurs {config.min_count} times. Add data, or set text.min_count=1.")

        ids = _SPECIAL | {word: index for index, word in enumerate(kept, len(_SPECIAL))}
        tokenizer = Tokenizer(models.WordLevel(ids, unk_token="<unk>"))
        tokenizer.normalizer = normalizer
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(WORD_PATTERN), "removed", invert=True)
        spellings = {word: usual[word] for word in kept if usual.get(word, word) != word}
        capitals = sum(count for word, count in first.items() if word[0].isupper())
        tokenized = looks_tokenized(" ".join(texts[:: len(texts) // _CHUNK + 1]))
        return cls(tokenizer, spellings, config.lowercase and 2 * capitals > first.total(), bool(tokenized))

    def extended(self, other: "Vocabulary") -> Self:
        """With the words of `other` after its own, and that one's habits of case and spacing."""
        ids, theirs = self._tokenizer.get_vocab(), other._tokenizer.get_vocab()
        for word in sorted(theirs, key=theirs.__getitem__):
            ids.setdefault(word, len(ids))
        tokenizer = Tokenizer.from_str(self._tokenizer.to_str())
        tokenizer.model = models.WordLevel(ids, unk_token="<unk>")
        return type(self)(tokenizer, other._spellings | self._spellings, other.capitalises, other._tokenized)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            Tokenizer.from_file(str(folder / _TOKENIZER)), **json.loads((folder / _CASING).read_bytes())
        )

    def save(self, folder: Path) -> None:
        (folder / _TOKENIZER).write_text(self._tokenizer.to_str(), encoding="utf-8")
        (folder / _CASING).write_text(
            json.dumps(
                {"spellings": self._spellings, "capitalise": self.capitalises, "tokenized": self._tokenized}
            )
        )

    def __len__(self) -> int:
        return len(self._written)

    def encode(self, texts: Sequence[str]) -> Sequences:
        chunks = (list(texts[start : start + _CHUNK]) for start in range(0, len(texts), _CHUNK))
        encodings = chain.from_iterable(map(self._tokenizer.encode_batch_fast, chunks))
        return Sequences.from_lists(encoding.ids for encoding in encodings)

    def encode_corpus(self, texts: Sequence[str]) -> Sequences:
        """As `encode`, for text that will be read again."""
        return self.encode(texts)

    def id_of(self, word: str) -> int:
        """The same for both kinds of apostrophe, whichever the training text had."""
        word, find = straight(self._tokenizer.normalizer.normalize_str(word)), self._tokenizer.token_to_id
        return find(word) or find(word.replace("'", "’")) or UNKNOWN

    def written(self, index: int) -> str:
        return self._written[index]

    def decode(self, ids: Sequence[int]) -> str:
        return self.sentence([self._written[index] for index in ids])

    def spaces(self, words: list[str]) -> list[bool]:
        """Before which words the training text would have one."""
        return [True] * len(words) if self._tokenized else spaces_before(words)

    def sentence(self, words: list[str]) -> str:
        text = join_words(words, self.spaces(words))
        # A word such as "iPhone" keeps its own case.
        return text[:1].upper() + text[1:] if self.capitalises and "".join(words[:1]).islower() else text
