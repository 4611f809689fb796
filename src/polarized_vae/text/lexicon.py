"""A vocabulary that reads with the parser, and so knows each word's role and each verb's forms."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np

from polarized_vae.config import TextConfig
from polarized_vae.support.cache import Arrays, cached, fingerprint
from polarized_vae.support.progress import progress
from polarized_vae.support.typography import straight
from polarized_vae.syntax.heads import NO_HEAD
from polarized_vae.syntax.parser import Parser, parse_cached
from polarized_vae.syntax.token_features import TAGS, VERSION, Kind, TokenFeatures, annotate, written_out
from polarized_vae.syntax.tree import ROOT, Tree, read_tree
from polarized_vae.syntax.words import split_words
from polarized_vae.text.sequences import UNKNOWN, Sequences
from polarized_vae.text.verbs import FORM_OF_TAG, MISSING, Verbs, verb_forms
from polarized_vae.text.vocabulary import Vocabulary

_VERBS = "verbs.json"
_CHUNK = 8192
_COMMON_WORDS = 1500  # "Young" is among them, and "Bill" is not
_PADDING = Tree(ROOT, [Tree(".", word=".")])

bundled_parser = cache(Parser.load)


@dataclass(frozen=True)
class ParsedSequences(Sequences):
    """Keeps the trees that its token features came from, so that no sentence is parsed twice."""

    trees: list[Tree] = field(default_factory=list)

    def select(self, indices: np.ndarray) -> "ParsedSequences":
        trees = [self.trees[index] for index in np.arange(len(self))[indices]]
        return replace(self, starts=self.starts[indices], lengths=self.lengths[indices], trees=trees)


def parse_once(texts: Sequence[str], known: Iterable[tuple[str, Tree]] = ()) -> list[Tree]:
    """A tree for each text. Texts that repeat share one, and `known` ones are not parsed again."""
    trees = dict(known)
    new = [text for text in dict.fromkeys(texts) if text not in trees]
    trees.update(zip(new, bundled_parser().parse(new), strict=True))
    return [trees[text] for text in texts]


class Lexicon(Vocabulary):
    """Its `Sequences` have these features of each word, besides the fields of `TokenFeatures`:

    `word`: as typed. `key`: equal for equal words, known or not. `head_key`: equal for words that
    depend on equal words. `verb`: equal for the forms of one verb, or MISSING. `paradigm` and `form`:
    a row and a column of `verbs.ids`. `inflects`: whether it is used as a verb here and has other forms.
    """

    FILES = (*Vocabulary.FILES, _VERBS)
    verbs: Verbs

    @classmethod
    def fit(cls, texts: Sequence[str], config: TextConfig) -> Self:
        lexicon, counts = super().fit(texts, config), Counter[tuple[str, str]]()
        for part in _annotated_corpus(texts):
            words = _lines(part["distinct"])
            pairs, numbers = np.unique(part["words"] * len(TAGS) + part["notes"][:, 0], return_counts=True)
            for pair, number in zip(pairs.tolist(), numbers.tolist(), strict=True):
                counts[words[pair // len(TAGS)].lower(), TAGS[pair % len(TAGS)]] += number
        return lexicon._with_verbs(verb_forms(counts))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return super().load(folder)._with_verbs(json.loads((folder / _VERBS).read_bytes()))

    def extended(self, other: Vocabulary) -> Self:
        return super().extended(other)._with_verbs(self.verbs.seen)

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / _VERBS).write_text(json.dumps(self.verbs.seen))

    def _with_verbs(self, verbs: list[list[str]]) -> Self:
        self.verbs = Verbs(verbs, self.id_of)
        return self

    def encode(self, texts: Sequence[str]) -> ParsedSequences:
        return self.encode_trees(parse_once(texts))

    def encode_trees(self, trees: Iterable[Tree]) -> ParsedSequences:
        # A last word that belongs to no sentence gives padding something to point at, even if all are blank.
        trees = list(trees)
        padded = self._sequences([_annotated([*trees, _PADDING])])
        return ParsedSequences(
            padded.ids, padded.starts[:-1], padded.lengths[:-1], padded.token_features, trees
        )

    def blanks(self, count: int) -> Sequences:
        return self.encode_trees([Tree(ROOT)]).select(np.zeros(count, np.int64))

    def encode_corpus(self, texts: Sequence[str]) -> Sequences:
        return self._sequences(_annotated_corpus(texts))

    def _sequences(self, parts: list[Arrays]) -> Sequences:
        index: dict[str, int] = {}
        places = []
        for part in parts:
            own = [index.setdefault(word, len(index)) for word in _lines(part["distinct"])]
            places.append(np.array(own, np.int64)[part["words"]])
        at, lower = np.concatenate(places), [straight(word).lower() for word in index]
        found = dict(
            zip(TokenFeatures._fields, np.concatenate([part["notes"] for part in parts]).T, strict=True)
        )
        found = {
            name: column.astype(np.int64 if name == "shape" else np.int16) for name, column in found.items()
        }

        ids = np.array([self.id_of(word) for word in index])
        lengths = np.concatenate([part["lengths"] for part in parts])
        starts, words = lengths.cumsum() - lengths, np.array(list(index), object)[at]
        self._settle_first_words(words, ids[at], found, starts[lengths > 1])

        verb, paradigm = np.array(list(map(self.verbs.identify, lower)))[at].T
        spelt = np.array([[form == word for form in self.verbs.forms(word)] for word in lower])
        tagged = np.array([FORM_OF_TAG.get(tag, MISSING) for tag in TAGS])[found["tag"]]
        agrees = (tagged != MISSING) & spelt[at, tagged]
        # Only its tag and its ending together make a new word a verb.
        verb[(found["kind"] != Kind.CONTENT) | (paradigm >= len(self.verbs.seen)) & ~agrees] = MISSING
        by_tag = agrees | (tagged != MISSING) & (verb == MISSING)
        found |= {
            "word": words,
            "key": np.array([zlib.crc32(b"a" if word == "an" else word.encode()) for word in lower])[at],
            "verb": verb,
            "paradigm": paradigm.astype(np.int32),
            "form": np.where(by_tag, tagged, spelt.argmax(1)[at] * (verb != MISSING)),
            "inflects": (verb != MISSING) & (tagged != MISSING),
        }
        identities = np.where(found["inflects"], verb, found["key"])
        found["head_key"] = identities[np.repeat(starts, lengths) + found["head"]] * (
            found["head"] != NO_HEAD
        )
        return Sequences(ids[at], starts, lengths, found)

    def _settle_first_words(
        self, words: np.ndarray, ids: np.ndarray, found: Arrays, firsts: np.ndarray
    ) -> None:
        """Decides from the vocabulary whether a first word is a name, as its capital and tag cannot."""
        kinds = found["kind"]
        # The parser takes some unknown names for determiners.
        misread = firsts[(ids[firsts] == UNKNOWN) & (found["tag"][firsts] == TAGS.index("DT"))]
        misread = misread[kinds[misread] == Kind.LINK]
        found["tag"][misread], kinds[misread] = TAGS.index("NNP"), Kind.CONTENT
        for place in firsts[np.isin(kinds[firsts], (Kind.CONTENT, Kind.NAME))].tolist():
            if not words[place].istitle() or kinds[place + 1] == Kind.NAME:
                continue
            if ids[place] == UNKNOWN or self.written(ids[place]).istitle():
                singular = TAGS[found["tag"][place]] in ("NN", "NNP")
                if singular or (kinds[place + 1] != Kind.CONTENT and not words[place].endswith("s")):
                    kinds[place] = Kind.NAME
            elif ids[place] < _COMMON_WORDS:
                kinds[place] = Kind.CONTENT

    def spell(self, sentences: Sequences, place: int, form: int, first: bool) -> str:
        """The word at `place` in `form`: as typed, without a capital that it only has for being `first`."""
        found = sentences.token_features
        if form != found["form"][place]:
            return self.verbs.forms(found["word"][place].lower())[form]
        word, known = found["word"][place], sentences.ids[place] != UNKNOWN
        if first and known and found["kind"][place] != Kind.NAME and word.istitle() and word != "I":
            return self.written(sentences.ids[place]) if self.capitalises else word.lower()
        return word


def _annotated_corpus(texts: Sequence[str]) -> list[Arrays]:
    brackets, parts = parse_cached(texts), []
    with progress("Finding roles", len(texts)) as advance:
        for start in range(0, len(texts), _CHUNK):
            chunk = brackets[start : start + _CHUNK]
            stored = cached("token-features", fingerprint(VERSION, chunk), partial(_wordless, chunk))
            parts.append(_with_words(stored, texts[start : start + _CHUNK]))
            advance(len(chunk))
    return parts


def _wordless(brackets: list[str]) -> Arrays:
    found = _annotated(map(read_tree, brackets))
    return {name: found[name] for name in ("notes", "lengths")}


def _with_words(stored: Arrays, texts: Sequence[str]) -> Arrays:
    tags, words = [TAGS[tag] for tag in stored["notes"][:, 0].tolist()], list[str]()
    for typed in map(split_words, texts):
        words += written_out(typed, tags[len(words) : len(words) + len(typed)])
    return stored | _indexed(words)


def _annotated(trees: Iterable[Tree]) -> Arrays:
    words, rows, lengths = [], [], []
    for typed, found in map(annotate, trees):
        words += typed
        rows += found
        lengths.append(len(typed))
    return _indexed(words) | {
        "notes": np.array(rows, np.int32).reshape(-1, len(TokenFeatures._fields)),
        "lengths": np.array(lengths, np.int64),
    }


def _indexed(words: list[str]) -> Arrays:
    index: dict[str, int] = {}
    places = np.array([index.setdefault(word, len(index)) for word in words], np.int64)
    return {"distinct": np.frombuffer("\n".join(index).encode(), np.uint8), "words": places}


def _lines(data: np.ndarray) -> list[str]:
    return data.tobytes().decode().split("\n")
