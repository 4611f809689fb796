"""What a corpus holds and what each criterion finds in it, for a look before training."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from polarized_vae.config import SubspaceConfig
from polarized_vae.criteria.agreement import agreement_warnings
from polarized_vae.criteria.miner import NothingMined, mine
from polarized_vae.criteria.mining.relation import Relation
from polarized_vae.criteria.subspaces import check_criteria
from polarized_vae.data import Corpus

_HEAD = 5
_SAMPLES = 3
_SHOWN = 2  # positives, and negatives, of each sample
_PROBES = 256


@dataclass(frozen=True)
class Sample:
    anchor: str
    positives: list[str]
    hard_negatives: list[str]
    negatives: list[str]


@dataclass(frozen=True)
class CriterionSummary:
    criterion: str
    coverage: float = 0.0  # share of examples that have a positive
    mean_positives: float = 0.0  # among those
    hard_negative_coverage: float = 0.0
    negative_share: float = 0.0  # of random pairs
    samples: list[Sample] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    problem: str | None = None  # why nothing was mined

    def lines(self) -> Iterator[str]:
        if not self.coverage:
            yield self.problem or "No positives or negatives: this subspace takes what the others leave."
            return
        yield f"{self.coverage:.1%} of examples have a positive, {self.mean_positives:.1f} each on average"
        if self.hard_negative_coverage:
            yield f"{self.hard_negative_coverage:.1%} of examples have a hard negative"
        yield f"{self.negative_share:.1%} of random pairs are negatives"
        yield from self.remarks
        for sample in self.samples:
            yield ""
            yield f"anchor         {sample.anchor}"
            yield from (f"positive       {text}" for text in sample.positives)
            yield from (f"hard negative  {text}" for text in sample.hard_negatives)
            yield from (f"negative       {text}" for text in sample.negatives)


@dataclass(frozen=True)
class Inspection:
    examples: int  # these counts are of what is left for training
    pairs: int
    left_out: int
    labels: dict[str, int]  # pairs by label
    columns: list[str]
    head: list[str]
    criteria: dict[str, CriterionSummary]  # by subspace
    warnings: list[str]  # of criteria that largely agree

    def lines(self) -> Iterator[str]:
        labels = ", ".join(f"{count:,} {label}" for label, count in self.labels.items())
        yield f"Examples: {self.examples:,} distinct"
        yield f"Left out: {self.left_out:,} that are also in the dev or excluded files"
        yield f"Pairs: {self.pairs:,}" + (f" ({labels})" if labels else "")
        yield f"Columns: {', '.join(self.columns) or 'none besides the text'}"
        yield "First examples:"
        yield from (f"  {text}" for text in self.head)
        for name, summary in self.criteria.items():
            yield ""
            yield f"Subspace {name}, by {summary.criterion}"
            yield from (f"  {line}".rstrip() for line in summary.lines())
        for warning in self.warnings:
            yield ""
            yield f"Warning: {warning}"


def inspect_corpus(
    corpus: Corpus, subspaces: Mapping[str, SubspaceConfig], held_out: list[str]
) -> Inspection:
    """The corpus without the `held_out` sentences, and each subspace's criterion mined on that.

    A criterion that mines nothing is reported in its summary, not raised.
    """
    kept = corpus.without(held_out)
    check_criteria(subspaces, kept)
    relations, summaries = {}, {}
    for name, subspace in subspaces.items():
        try:
            relations[name] = mine(subspace.criterion, kept, subspace.mining)
            summaries[name] = _summarise(subspace.criterion, kept, relations[name])
        except NothingMined as error:
            summaries[name] = CriterionSummary(subspace.criterion, problem=str(error))
    return Inspection(
        examples=len(kept),
        pairs=len(kept.pairs),
        left_out=len(corpus) - len(kept),
        labels=dict(Counter(filter(None, kept.pairs.labels.tolist())).most_common()),
        columns=list(dict.fromkeys([*kept.columns, *kept.pairs.columns])),
        head=kept.examples[:_HEAD],
        criteria=summaries,
        warnings=list(agreement_warnings(relations)),
    )


def _summarise(criterion: str, corpus: Corpus, relation: Relation) -> CriterionSummary:
    covered = np.flatnonzero(relation.positives.counts)
    if not len(covered):
        return CriterionSummary(criterion)

    def texts(indices: np.ndarray) -> list[str]:
        return [corpus.examples[index] for index in dict.fromkeys(indices[indices >= 0])][:_SHOWN]

    rng = np.random.default_rng(0)
    anchors = rng.permutation(covered)[:_SAMPLES]
    samples = [
        Sample(
            corpus.examples[at],
            texts(relation.positives[at]),
            texts(relation.hard_negatives[at]),
            texts(drawn),
        )
        for at, drawn in zip(anchors, relation.draw_negatives(anchors, _SHOWN, rng), strict=True)
    ]
    return CriterionSummary(
        criterion,
        coverage=len(covered) / len(corpus),
        mean_positives=float(relation.positives.counts[covered].mean()),
        hard_negative_coverage=float((relation.hard_negatives.counts > 0).mean()),
        negative_share=float(relation.unlike(*rng.integers(len(corpus), size=(2, _PROBES))).mean()),
        samples=samples,
        remarks=[*relation.remarks, *relation.cautions],
    )
