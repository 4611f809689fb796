"""`entailment`: two sentences are alike if the corpus says that one entails the other."""

from polarized_vae.criteria.base.linked import LinkedCriterion, Links


class Entailment(LinkedCriterion):
    usage = "entailment"

    def links(self) -> Links:
        pairs = self.corpus.pairs
        return Links(pairs.left, pairs.right, pairs.labels == "entailment", pairs.labels == "contradiction")

    def why_no_positives(self) -> str:
        if not len(self.corpus.pairs):
            return (
                "the data has no labelled pairs. Give a file with columns sentence1, sentence2 and "
                "gold_label, as in SNLI, or use 'overlap', which needs no labels."
            )
        labels = ", ".join(sorted(set(self.corpus.pairs.labels) - {""})[:8]) or "none"
        return (
            f"no pair of different sentences is labelled 'entailment' (labels found: {labels}). Use 'pairs' "
            "for pairs labelled 0 and 1 or not at all, or 'score:COLUMN' for graded ones."
        )
