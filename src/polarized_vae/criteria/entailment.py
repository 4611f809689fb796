"""`entailment`: two sentences are alike if the corpus says that one entails the other."""

import numpy as np

from polarized_vae.cache import Arrays
from polarized_vae.criteria.criterion import Criterion
from polarized_vae.criteria.index_lists import IndexLists
from polarized_vae.criteria.relation import PairTest


class Entailment(Criterion):
    usage = "entailment"

    def content(self) -> tuple[object, ...]:
        pairs = self.corpus.pairs
        return pairs.left, pairs.right, pairs.labels == "entailment", pairs.labels == "contradiction"

    def search(self, variants: np.ndarray, rng: np.random.Generator) -> Arrays:
        size = len(self.corpus)
        entailed = self._links("entailment", variants)
        contradicted = np.setdiff1d(self._links("contradiction", variants), entailed, assume_unique=True)
        selves = np.arange(size) * (size + 1)

        def lists(links: np.ndarray) -> IndexLists:
            return IndexLists.from_pairs(links // size, links % size, size)

        # Links beyond the limit are not drawn as positives, but they still rule out negatives.
        owners, members = lists(rng.permutation(entailed)).members(np.arange(size))
        kept = np.arange(len(owners)) - np.searchsorted(owners, owners) < self.settings.positives
        return {
            **IndexLists.from_pairs(owners[kept], members[kept], size).to_arrays("positives"),
            **lists(contradicted).to_arrays("hard_negatives"),
            **lists(np.concatenate([selves, entailed])).to_arrays("related"),
        }

    def _links(self, label: str, variants: np.ndarray) -> np.ndarray:
        """The distinct pairs with `label`, in both directions, each as one number."""
        pairs, size = self.corpus.pairs, len(self.corpus)
        chosen = (pairs.labels == label) & (variants[pairs.left] != variants[pairs.right])
        left, right = pairs.left[chosen], pairs.right[chosen]
        return np.unique(np.concatenate([left * size + right, right * size + left]))

    def apart(self, found: Arrays) -> PairTest:
        # Each list holds its owner too, so lists meet for an entailed pair and for two that share a positive.
        related = IndexLists.from_arrays(found, "related")
        contradictions = IndexLists.from_arrays(found, "hard_negatives")
        return lambda anchors, candidates: (
            ~related.intersect(anchors, candidates) | contradictions.contains(anchors, candidates)
        )

    def why_no_positives(self) -> str:
        labels = ", ".join(sorted(set(self.corpus.pairs.labels))[:8])
        cause = "the data has no labelled pairs"
        if labels:
            cause = f"no pair of different sentences is labelled 'entailment' (labels found: {labels})"
        return (
            f"{cause}. Give a file with columns sentence1, sentence2 and gold_label, as in SNLI, "
            "or use 'overlap', which needs no labels."
        )

    def why_no_negatives(self) -> str:
        return "every two sentences are an entailment pair or share one. Add unrelated pairs."
