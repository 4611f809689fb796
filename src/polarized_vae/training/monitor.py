"""What a person sees while a model trains."""

import logging
from typing import Any

import numpy as np

from polarized_vae.config import Decoding
from polarized_vae.model import PolarizedVAE
from polarized_vae.training.dataset import Split

logger = logging.getLogger(__name__)

COLLAPSED_KL = 0.2  # nats
_FEWEST_TO_VARY = 20  # fewer dev examples may well all have one label
_CANDIDATES = 32  # for the previews
_PREVIEW = Decoding(seed=0, rank=False, protect=False)


class Monitor:
    def __init__(self, model: PolarizedVAE, dev: Split) -> None:
        self._model = model
        self._warned: set[str] = set()
        self._too_few_to_vary = len(dev.corpus) < _FEWEST_TO_VARY
        self._previews = _previews(model, dev)

    def report(self, metrics: dict[str, Any], steps: int) -> None:
        lines = [
            f"Step {metrics['step']:,} of {steps:,}, epoch {metrics['epoch']:.1f}, "
            f"{metrics['anchors_per_second']:,.0f} anchors/s: dev loss {metrics['dev_loss']:.2f}"
            f"{' (best)' * metrics['best']}, reconstruction {metrics['dev_reconstruction']:.2f}"
        ]
        width = max(map(len, [*self._model.subspaces, "output"]))
        lines += [
            f"  {name:<{width}}  {self._line(name, scores)}" for name, scores in metrics["subspaces"].items()
        ]
        for name, (text, exemplar) in self._previews.items():
            output = self._swapped(text, {name: [exemplar]})
            roles = zip(("text", name, "output"), (text, exemplar, output), strict=True)
            lines += [f"    {role:>{width}}: {shown}" for role, shown in roles]
        logger.info("%s", "\n".join(lines))
        for name, scores in metrics["subspaces"].items():
            self._warn_of_collapse(name, scores)

    def _swapped(self, text: str, swap: dict[str, Any]) -> str:
        if not self._model._medium.CHECKS:
            return self._model.transfer([text], decoding=_PREVIEW, **swap)[0]
        ((found,),) = self._model.candidates([text], count=1, decoding=_PREVIEW, **swap)
        return f"(unchanged) {found.reason}" if found.reason else found.text

    def _line(self, name: str, scores: dict[str, float]) -> str:
        size = self._model.config.subspaces[name].size
        line = f"KL {scores['kl']:.1f}, {scores['active_units']} of {size} units active"
        if "positive_distance" in scores:
            line += (
                f", distance to positives {scores['positive_distance']:.3f} and to negatives "
                f"{scores['negative_distance']:.3f} ({scores['triplet_accuracy']:.0%} in order)"
            )
        if "spearman" in scores:
            line += f", Spearman with the grades {scores['spearman']:.2f}"
        return line

    def _warn_of_collapse(self, name: str, scores: dict[str, float]) -> None:
        varies = scores["active_units"] or self._too_few_to_vary
        if name in self._warned or (scores["kl"] >= COLLAPSED_KL and varies):
            return
        self._warned.add(name)
        logger.warning(
            "The subspace '%s' has collapsed (KL %.2f, %d active units), so swapping it will change nothing. "
            "If it stays so, lower subspaces.%s.kl_weight, or raise training.kl_anneal_steps "
            "or, for text, decoder.word_dropout.",
            *(name, scores["kl"], scores["active_units"], name),
        )


def _previews(model: PolarizedVAE, dev: Split) -> dict[str, tuple[str, str]]:
    """For each subspace, a text and an exemplar that differs from it in that respect, if one does."""
    shown, previews = model._medium.shown(dev.corpus, dev.inputs, _CANDIDATES), {}
    rows = np.array([dev.corpus.examples.index(text) for text in shown], np.int64)
    for place, name in enumerate(model.subspaces if shown else ()):
        if not model._medium.swaps(model.config, name):
            continue
        own = np.roll(rows, -2 * place)
        unlike = dev.relations[name].unlike(own[:1], own[1:])[0] if name in dev.relations else [True]
        previews[name] = dev.corpus.examples[own[0]], dev.corpus.examples[own[1 + np.argmax(unlike)]]
    return previews
