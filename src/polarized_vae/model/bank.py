"""Sentence structures seen in training, without their words, and which of them suit a given sentence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from safetensors.numpy import load_file, save

from polarized_vae.errors import InputError
from polarized_vae.syntax.notes import MARKS, SHAPE_FACTORS, TAGS
from polarized_vae.syntax.parser import parse_cached
from polarized_vae.syntax.roles import Role
from polarized_vae.syntax.templates import fits, read_template, top_of, without_words
from polarized_vae.syntax.tree import Tree, read_tree
from polarized_vae.text.sequences import Sequences

BANK = "structures.safetensors"

_PER_LENGTH, _PER_LONG_LENGTH, _LONG = 700, 200, 18
_FAMILIARITY = 0.25  # what a structure gains for being e times as common, in misfitting words
_POOL = 600  # of the structures that fit best, among which varied ones are sought

# The words that a structure has room for, by their tags' prefixes, and what a misfit of one costs.
_ROOM = {
    ("NN", "PRP"): 1.0, ("JJ",): 0.7, ("RB",): 0.7, ("CD",): 1.0, ("IN", "TO", "RP"): 0.7, ("CC",): 0.7,
    ("MD",): 1.0, ("PRP$", "POS"): 0.4, ("DT",): 0.25,
}  # fmt: skip


@dataclass(frozen=True)
class Bank:
    structures: Sequences  # with nothing but the note "shape"
    counts: np.ndarray  # [structures] of training sentences
    brackets: list[str]

    @classmethod
    def gather(cls, texts: Sequence[str], inputs: Sequences) -> Self:
        """The commonest structures of each length."""
        shapes = inputs.notes["shape"]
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

    def between(self, sources: Sequences, exemplars: Sequences, trades: Sequence[float]) -> np.ndarray:
        """[sources, trades]: structures near the exemplar that have room for the source's words.

        Each of `trades` says how many edits of the exemplar's tags one misfitting word is worth.
        """
        edits = cdist(_tag_strings(exemplars), self._tags, scorer=Levenshtein.distance, dtype=np.float32)
        misfits = self._misfits(sources)
        return np.stack([(edits + trade * misfits).argmin(1) for trade in trades], axis=1)

    def varied(self, sources: Sequences, count: int, among: np.ndarray | None = None) -> list[list[int]]:
        """For each source, up to `count` structures that fit it, each with its roles in another order."""
        among = np.arange(len(self.counts)) if among is None else among
        chosen = []
        for misfits in self._misfits(sources)[:, among]:
            best: dict[tuple[int, ...], int] = {}
            for index in among[np.argsort(misfits, kind="stable")[:_POOL]].tolist():
                best.setdefault(self._outline(index), index)
                if len(best) == count:
                    break
            chosen.append(list(best.values()))
        return chosen

    def matching(self, template: str) -> np.ndarray:
        """Refuses a broken template, and one that no structure has."""
        wanted = read_template(template)
        found = np.flatnonzero([fits(wanted, tree) for tree in self._trees])
        if not len(found):
            usual = Counter(map(top_of, self._trees)).most_common(5)
            raise InputError(
                f"The model knows no structure with the template {template:.80}. Give fewer levels, "
                f"or one such as: {', '.join(top for top, _ in usual)}."
            )
        return found

    def _misfits(self, sources: Sequences) -> np.ndarray:
        """[sources, structures]: about how many words would be dropped or added, less for a common one."""
        misfits = np.tile(-_FAMILIARITY * np.log(self.counts, dtype=np.float32), (len(sources), 1))
        for needed, offered in zip(_room(sources).T, self._room.T, strict=True):
            misfits += np.abs(needed[:, None] - offered)
        return misfits

    def _outline(self, index: int) -> tuple[int, ...]:
        start, (tags, _, _, _, roles) = self.structures.starts[index], self._digits
        words = slice(start, start + self.structures.lengths[index])
        marked = np.where(tags[words] == TAGS.index("EX"), len(Role), roles[words])
        return tuple(role for role, _ in groupby(marked.tolist()) if role != Role.NONE)

    @cached_property
    def _digits(self) -> tuple[np.ndarray, ...]:
        return np.unravel_index(self.structures.ids, SHAPE_FACTORS)

    @cached_property
    def _room(self) -> np.ndarray:
        return _room(self.structures)

    @cached_property
    def _tags(self) -> list[str]:
        return _tag_strings(self.structures)

    @cached_property
    def _trees(self) -> list[Tree]:
        return list(map(read_tree, self.brackets))


def _structures(shapes: np.ndarray, lengths: np.ndarray) -> Sequences:
    return Sequences(shapes, lengths.cumsum() - lengths, lengths, {"shape": shapes})


def _room(sentences: Sequences) -> np.ndarray:
    """[sentences, classes]: how many words of each class, times the cost of a misfit."""
    places, real = sentences.places()
    tags, marks, _, _, roles = np.unravel_index(sentences.notes["shape"][places], SHAPE_FACTORS)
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
    tags = np.unravel_index(sentences.notes["shape"][places], SHAPE_FACTORS)[0].tolist()
    return ["".join(map(chr, row[:length])) for row, length in zip(tags, sentences.lengths, strict=True)]
