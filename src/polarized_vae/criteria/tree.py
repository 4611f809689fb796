"""`tree`: two sentences are alike if few edits turn one's parse tree into the other's, words aside."""

import logging
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist

from polarized_vae.criteria.base.thresholds import ThresholdCriterion
from polarized_vae.criteria.mining.groups import group_ids, positives_from_groups
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.ngrams import ngrams_of
from polarized_vae.criteria.mining.relation import PairTest
from polarized_vae.criteria.mining.shortlist import Shortlist, min_hash_order
from polarized_vae.support.cache import Arrays
from polarized_vae.support.errors import MissingSource
from polarized_vae.support.progress import progress
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.templates import without_words
from polarized_vae.syntax.tree import Tree, read_tree
from polarized_vae.text.language import is_english

logger = logging.getLogger(__name__)

_HASH_ORDERS = 8
_WINDOW = 4
_REFINEMENTS = 2
_SPARES = 4  # shortlisted beyond the limit, since the true distance may exceed the bound
_FEATURES = 1 << 20


class TreeShape(ThresholdCriterion):
    """Levenshtein distance on preorder labels is a lower bound of tree edit distance, and far cheaper.

    So it proves negatives and shortlists positives, which the true distance then confirms.
    """

    usage = "tree"
    text_only = True
    is_distance = True
    measure = "tree edit distance"

    def defaults(self) -> tuple[float, float]:
        return 10, 15

    def check(self) -> None:
        own = sum(map(bool, self.corpus.columns.get("tree", [])))
        if own < len(self.corpus) and not self.settings.parser and not is_english(self.corpus.examples):
            have = f" ({own:,} of {len(self.corpus):,} have one)" if own else ""
            raise MissingSource(
                "Criterion 'tree' has a parser for English only, and this text does not look English. Give "
                f"your own trees, one for each example in a column 'tree'{have}, or train a parser with "
                "`pvae parse --train` and name its folder in the subspace's mining.parser. "
                "The criterion 'length' works in every language."
            )

    @cached_property
    def brackets(self) -> list[str]:
        own = [tree for tree in self.corpus.columns.get("tree", []) if tree]
        if len(own) == len(self.corpus):
            return own
        if own:  # trees from two sources would differ by their conventions, not by syntax
            message = "Only %d of %d examples have a tree, so the parser parses them all."
            logger.warning(message, len(own), len(self.corpus))
        from polarized_vae.syntax.parser import parse_cached  # needs torch

        return parse_cached(self.corpus.examples, self.settings.parser)

    def content(self) -> tuple[object, ...]:
        return (*super().content(), self.brackets)

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        brackets, depth = self.brackets, self.settings.depth
        if depth:
            brackets = [str(read_tree(tree).top(depth)) for tree in brackets]
        shapes = group_ids(without_words(tree, "_") for tree in brackets)
        forest, labels = _read([brackets[first] for first in np.unique(shapes, return_index=True)[1]])
        limit = min(self.settings.positives, len(shapes))
        shortlist = _shortlist(labels, limit + _SPARES, self.alike, rng)
        # [shapes]: how many sentences have each shape, not counting variants
        sizes = np.bincount(np.unique(shapes * len(shapes) + variants) // len(shapes))
        neighbours, distances = _confirm(shortlist, forest, sizes, limit)
        neighbours[distances > self.alike] = -1
        positives = positives_from_groups(shapes, neighbours, distances, variants, limit, rng)
        return {"shapes": shapes, **labels.to_arrays("labels"), **positives.to_arrays("positives")}

    def measured(self, found: Arrays) -> PairTest:
        strings = _strings(IndexLists.from_arrays(found, "labels"))[found["shapes"]]

        def bound(anchors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
            ours, theirs = strings[anchors].tolist(), strings[candidates].tolist()
            return cdist(ours, theirs, scorer=Levenshtein.distance, dtype=np.int32)

        return bound


def _read(brackets: list[str]) -> tuple[Forest, IndexLists]:
    """The trees, and their labels in preorder. Only one tree at a time is held as objects."""
    ids: dict[str, int] = {}
    labels: list[int] = []
    offsets = [0]

    def trees() -> Iterator[Tree]:
        with progress("Reading trees", len(brackets)) as advance:
            for count, tree in enumerate(map(read_tree, brackets), start=1):
                labels.extend([ids.setdefault(label, len(ids)) for label in tree.preorder_labels()])
                offsets.append(len(labels))
                if count % 1000 == 0:
                    advance(1000)
                yield tree

    forest = Forest(trees())
    return forest, IndexLists(np.array(offsets), np.array(labels))


def _strings(labels: IndexLists) -> np.ndarray:
    """Each list as a string with a character a label, which is what rapidfuzz is fastest on."""
    joined, offsets = "".join(map(chr, labels.indices.tolist())), labels.offsets.tolist()
    return np.array([joined[start:stop] for start, stop in pairwise(offsets)], object)


def _shortlist(labels: IndexLists, width: int, reach: float, rng: np.random.Generator) -> Shortlist:
    strings = _strings(labels)

    def bound(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return cpdist(
            strings[left].tolist(), strings[right].tolist(), scorer=Levenshtein.distance, workers=-1
        )

    shortlist = Shortlist(len(strings), width, bound, reach)
    ngrams = ngrams_of(labels)
    features = IndexLists(ngrams.offsets, ngrams.indices % _FEATURES)
    with progress("Shortlisting trees", 2 + _HASH_ORDERS + _REFINEMENTS) as advance:
        # Sorting brings together trees that differ late in the sentence; sorting backwards, early.
        for keys in (strings.tolist(), [string[::-1] for string in strings]):
            shortlist.scan(np.array(sorted(range(len(keys)), key=keys.__getitem__)), _WINDOW)
            advance(1)
        for _ in range(_HASH_ORDERS):
            shortlist.scan(min_hash_order(features, np.ones(_FEATURES), rng), _WINDOW)
            advance(1)
        for _ in range(_REFINEMENTS):
            shortlist.refine(depth=5)
            advance(1)
    return shortlist


def _confirm(
    shortlist: Shortlist, forest: Forest, sizes: np.ndarray, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each shape itself and then its shortlist, with true distances; infinite where none was needed."""
    neighbours = np.column_stack([np.arange(len(sizes)), shortlist.neighbours])
    distances = np.full(neighbours.shape, np.inf)
    distances[:, 0] = 0
    members = sizes[neighbours]
    with progress("Measuring tree distances", shortlist.neighbours.shape[1]) as advance:
        for column, bounds in enumerate(shortlist.distances.T, start=1):
            # A shape is settled once enough sentences, besides the anchor, are as near as the rest can be.
            settled = (members * (distances <= bounds[:, None])).sum(axis=1) > limit
            shapes = np.flatnonzero(~settled & (neighbours[:, column] >= 0))
            distances[shapes, column] = forest.distances(shapes, neighbours[shapes, column])
            advance(1)
    return neighbours, distances
