"""sacreBLEU's corpus BLEU, lower-cased, as a function of counts that a bootstrap can sum."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

ORDER = 4

_METRIC = BLEU(lowercase=True)


def bleu_statistics(outputs: Sequence[str], references: Sequence[str]) -> np.ndarray:
    """[pairs, 10]: n-grams matched and n-grams written for n of 1 to 4, then the two lengths."""
    scores = (
        _METRIC.corpus_score([output], [[reference]])
        for output, reference in zip(outputs, references, strict=True)
    )
    return np.array([[*score.counts, *score.totals, score.sys_len, score.ref_len] for score in scores])


def bleu_from_sums(sums: np.ndarray) -> np.ndarray:
    """The BLEU of each corpus, from its summed statistics [corpora, 10]."""
    scores = [
        BLEU.compute_bleu(row[:ORDER], row[ORDER:-2], row[-2], row[-1], _METRIC.smooth_method).score
        for row in sums.astype(int).tolist()
    ]
    return np.minimum(scores, 100)  # sacreBLEU's logarithms leave a perfect score at 100.00000000000004


def corpus_bleu(outputs: Sequence[str], references: Sequence[str]) -> float:
    return float(bleu_from_sums(bleu_statistics(outputs, references).sum(axis=0, keepdims=True))[0])


def bleu_signature() -> str:
    # sacreBLEU signs only once it has seen how many references there are.
    return str(BLEU(lowercase=_METRIC.lowercase, references=[["one"]]).get_signature())
