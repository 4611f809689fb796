"""Sentence structures seen in training, without their words, and which of them suit a given sentence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from safetensors.numpy import load_file, save

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.parser import parse_cached
from polarized_vae.syntax.roles import Role
from polarized_vae.syntax.templates import fits, read_template, top_of, without_words
from polarized_vae.syntax.token_features import MARKS, SHAPE_FACTORS, TAGS
from polarized_vae.syntax.tree import Tree, read_tree
from polarized_vae.text.copying.outlines import outlines
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary

BANK = "structures.safetensors"

_PER_LENGTH, _PER_LONG_LENGTH, _LONG = 700, 200, 18
_FAMILIARITY = 0.25  # what a structure gains for being e times as common, in misfitting words
_POOL = 600  # of the structures that fit best, among which varied ones are sought

# The costs of adding a word and of dropping one, in edits of the exemplar's tree. Each pair is tried.
_TRADES = ((0.3, 0.3), (1, 1), (3, 0.3), (3, 1), (3, 3))
_NEAREST, _SHORTLIST = 5, 80  # structures kept for each pair of costs, and shortlisted by their tags
_NODES_PER_TAG = 1.7

# The words that a structure has room for, by their tags' prefixes, and what a misfit of one costs.
_ROOM = {
    ("NN", "PRP"): 1.0, ("JJ",): 0.7, ("RB",): 0.7, ("CD",): 1.0, ("IN", "TO", "RP"): 0.7, ("CC",): 0.7,
    ("MD",): 1.0, ("PRP$", "POS"): 0.4, ("DT",): 0.25,
}  # fmt: skip


@dataclass(frozen=True)
class Bank:
    structures: Sequences  # with nothing but the token feature "shape"
    counts: np.ndarray  # [structures] of training sentences
    brackets: list[str]
    _trees: dict[int, Tree] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def gather(cls, texts: Sequence[str], inputs: Sequences) -> Self:
        """The commonest structures of each length."""
        shapes = inputs.token_features["shape"]
        counts: dict[int, Counter[bytes]] = defaultdict(Counter)
        first: dict[bytes, int] = {}
        for index, (start, length) in enumerate(
            zip(inputs.starts.tolist(), inputs.lengths.tolist(), strict=True)
        ):
            first.setdefault(key := shapes[start : start + length].tobytes(), index)
            counts[length][key] += 1
        kept = [
            (first[key], count)
            for length in sorted(counts)
            for key, count in counts[length].most_common(_PER_LENGTH if length < _LONG else _PER_LONG_LENGTH)
        ]
        (examples, numbers), trees = np.array(kept).T, parse_cached(texts)
        places, real = inputs.select(examples).places()
        structures = _structures(shapes[places[real]], inputs.lengths[examples])
        return cls(structures, numbers, [without_words(trees[index]) for index in examples])

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = load_file(folder / BANK)
        structures = _structures(stored["shapes"].astype(np.int64), stored["lengths"].astype(np.int64))
        return cls(structures, stored["counts"], stored["brackets"].tobytes().decode().split("\n"))

    def save(self, folder: Path) -> None:
        numbers = {"shapes": self.structures.ids, "lengths": self.structures.lengths, "counts": self.counts}
        stored = {name: array.astype(np.int32) for name, array in numbers.items()}
        stored["brackets"] = np.frombuffer("\n".join(self.brackets).encode(), np.uint8)
        (folder / BANK).write_bytes(save(stored))

    def near(self, sources: Sequences, exemplars: Sequences, trees: Sequence[Tree]) -> list[list[int]]:
        """For each source, structures near its exemplar's tree that suit the source's words."""
        edits = cdist(_tag_strings(exemplars), self._tags, scorer=Levenshtein.distance, dtype=np.float32)
        spare, lacking = self._misfits(sources)
        shortlists, penalties, size = [], [], min(_SHORTLIST, len(self.counts))
        for for_spare, for_lacking in _TRADES:
            penalty = for_spare * spare + for_lacking * lacking
            shortlists.append((_NODES_PER_TAG * edits + penalty).argpartition(size - 1)[:, :size])
            penalties.append(np.take_along_axis(penalty, shortlists[-1], 1))
        listed = np.stack(shortlists, 1)  # [sources, trades, shortlist]
        distinct, places = np.unique(listed, return_inverse=True)
        forest = Forest([*trees, *map(self._tree, distinct.tolist())])
        distances = forest.distances(np.arange(len(trees))[:, None, None], len(trees) + places)
        best = (distances + np.stack(penalties, 1)).argsort(kind="stable")[..., :_NEAREST]
        return [np.unique(own).tolist() for own in np.take_along_axis(listed, best, 2)]

    def varied(self, sources: Sequences, count: int, among: np.ndarray | None = None) -> list[list[int]]:
        """For each source, up to `count` structures that fit it, each with its roles in another order."""
        among = np.arange(len(self.counts)) if among is None else among
        chosen = []
        for misfits in np.add(*self._misfits(sources))[:, among]:
            best: dict[tuple[int, ...], int] = {}
            for index in among[np.argsort(misfits, kind="stable")[:_POOL]].tolist():
                best.setdefault(self._outlines[index], index)
                if len(best) == count:
                    break
            chosen.append(list(best.values()))
        return chosen

    def matching(self, template: str) -> np.ndarray:
        """Refuses a broken template, and one that no structure has."""
        wanted, trees = read_template(template), list(map(self._tree, range(len(self.counts))))
        found = np.flatnonzero([fits(wanted, tree) for tree in trees])
        if not len(found):
            usual = Counter(map(top_of, trees)).most_common(5)
            raise InputError(
                f"The model knows no structure with the template {template:.80}. Give fewer levels, "
                f"or one such as: {', '.join(top for top, _ in usual)}."
            )
        return found

    def _misfits(self, sources: Sequences) -> tuple[np.ndarray, np.ndarray]:
        """[sources, structures]: about how many words would be added, and dropped; less for a common one."""
        spare = np.tile(-_FAMILIARITY / 2 * np.log(self.counts, dtype=np.float32), (len(sources), 1))
        lacking = spare.copy()
        for needed, offered in zip(_room(sources).T, self._room.T, strict=True):
            spare += np.maximum(offered - needed[:, None], 0)
            lacking += np.maximum(needed[:, None] - offered, 0)
        return spare, lacking

    @cached_property
    def _outlines(self) -> list[tuple[int, ...]]:
        return outlines(self.structures)

    @cached_property
    def _room(self) -> np.ndarray:
        return _room(self.structures)

    @cached_property
    def _tags(self) -> list[str]:
        return _tag_strings(self.structures)

    def _tree(self, index: int) -> Tree:
        """Reads a tree when it is first needed, since one sentence needs only a few."""
        if index not in self._trees:
            self._trees[index] = read_tree(self.brackets[index])
        return self._trees[index]


class LexiconWithBank(Lexicon):
    """What a model that can paraphrase stores beside its weights."""

    FILES = (*Lexicon.FILES, BANK)
    bank: Bank

    @classmethod
    def load(cls, folder: Path) -> Self:
        lexicon = super().load(folder)
        lexicon.bank = Bank.load(folder)
        return lexicon

    def extended(self, other: Vocabulary) -> Self:
        """A fine-tuned model keeps its bank, since a small corpus has few structures."""
        lexicon = super().extended(other)
        lexicon.bank = self.bank
        return lexicon

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.bank.save(folder)


def _structures(shapes: np.ndarray, lengths: np.ndarray) -> Sequences:
    return Sequences(shapes, lengths.cumsum() - lengths, lengths, {"shape": shapes})


def _room(sentences: Sequences) -> np.ndarray:
    """[sentences, classes]: how many words of each class, times the cost of a misfit."""
    places, real = sentences.places()
    tags, marks, _, _, roles = np.unravel_index(sentences.token_features["shape"][places], SHAPE_FACTORS)
    plain = real & (marks == 0)
    classes = [
        cost * (plain & np.array([tag.startswith(prefixes) for tag in TAGS])[tags]).sum(1)
        for prefixes, cost in _ROOM.items()
    ]
    classes.append((plain & (roles == Role.ACTION)).sum(1))
    classes.append(0.5 * (real & (roles == Role.PATIENT)).any(1))
    classes += [3 * (real & (marks == MARKS.index(mark))).sum(1) for mark in ("not", "?")]
    classes.append(0.5 * (real & (tags == TAGS.index("."))).any(1))
    return np.stack(classes, axis=1, dtype=np.float32)


def _tag_strings(sentences: Sequences) -> list[str]:
    places, _ = sentences.places()
    tags = np.unravel_index(sentences.token_features["shape"][places], SHAPE_FACTORS)[0].tolist()
    return ["".join(map(chr, row[:length])) for row, length in zip(tags, sentences.lengths, strict=True)]
