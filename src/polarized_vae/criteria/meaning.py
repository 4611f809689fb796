"""`meaning`: the best sign of shared meaning that the corpus offers."""

from polarized_vae.data import Corpus


def criterion_for_meaning(corpus: Corpus) -> str:
    """`entailment` if any pair is labelled so, and otherwise `overlap`, which needs no labels."""
    return "entailment" if (corpus.pairs.labels == "entailment").any() else "overlap"
