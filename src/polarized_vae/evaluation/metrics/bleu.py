"""sacreBLEU's corpus BLEU, lower-cased, as a function of counts that a bootstrap can sum."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

from polarized_vae.support.scripts import UNSPACED

ORDER = 4
_SMOOTHING = "exp"  # the default of `BLEU`, though not of its `compute_bleu`


def tokenizer_for(texts: Sequence[str]) -> str:
    """sacreBLEU's default splits at spaces, so that a Chinese sentence would be one word, and score 0."""
    return "char" if 2 * sum(bool(UNSPACED.search(text)) for text in texts) > len(texts) else "13a"


def bleu_statistics(outputs: Sequence[str], *references: Sequence[str], tokenizer: str = "13a") -> np.ndarray:
    """[pairs, 10]: n-grams matched and n-grams written for n of 1 to 4, then the two lengths."""
    metric = BLEU(lowercase=True, tokenize=tokenizer, smooth_method=_SMOOTHING)
    # sacreBLEU documents "" as no reference, but counts one of length 0, which lifts the brevity penalty.
    scores = (
        metric.corpus_score([output], [[reference] for reference in own if reference] or [[""]])
        for output, *own in zip(outputs, *references, strict=True)
    )
    return np.array([[*score.counts, *score.totals, score.sys_len, score.ref_len] for score in scores])


def bleu_from_sums(sums: np.ndarray) -> np.ndarray:
    """The BLEU of each corpus, from its summed statistics [corpora, 10]."""
    scores = [
        BLEU.compute_bleu(row[:ORDER], row[ORDER:-2], row[-2], row[-1], _SMOOTHING).score
        for row in sums.astype(int).tolist()
    ]
    return np.minimum(scores, 100)  # sacreBLEU's logarithms leave a perfect score at 100.00000000000004


def corpus_bleu(outputs: Sequence[str], references: Sequence[str]) -> float:
    statistics = bleu_statistics(outputs, references, tokenizer=tokenizer_for(references))
    return float(bleu_from_sums(statistics.sum(axis=0, keepdims=True))[0])


def bleu_signature(references: Sequence[Sequence[str]] = (), tokenizer: str = "13a") -> str:
    # sacreBLEU signs only once it has seen how many references each row has.
    counts = {sum(map(bool, own)) for own in zip(*references, strict=True)} or {1}
    seen = [["one" if index < count else None for count in counts] for index in range(max(*counts, 1))]
    return str(BLEU(lowercase=True, tokenize=tokenizer, references=seen).get_signature())  # type: ignore[arg-type]
