"""What a person sees while a model trains."""

import logging
from typing import Any

from polarized_vae.config import Decoding
from polarized_vae.model import PolarizedVAE
from polarized_vae.training.dataset import Split

logger = logging.getLogger(__name__)

COLLAPSED_KL = 0.2  # nats
_FEWEST_TO_VARY = 20  # fewer dev examples may well all have one label
_SHOWN_PAIRS = 2


class Monitor:
    def __init__(self, model: PolarizedVAE, dev: Split) -> None:
        self._model = model
        self._warned: set[str] = set()
        self._too_few_to_vary = len(dev.corpus) < _FEWEST_TO_VARY
        shown = model._medium.shown(dev.corpus, dev.inputs, 2 * _SHOWN_PAIRS)
        self._texts, self._exemplars = shown[::2], shown[1::2]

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
        taken = self._model.subspaces[-1]
        swap: dict[str, Any] = {taken: self._exemplars}
        decoding = Decoding(seed=0, rank=False, protect=False)
        outputs = self._model.transfer(self._texts, decoding=decoding, **swap) if self._texts else []
        for shown in zip(self._texts, self._exemplars, outputs, strict=True):
            lines += [
                f"    {role:>{width}}: {text}"
                for role, text in zip(("text", taken, "output"), shown, strict=True)
            ]
        logger.info("%s", "\n".join(lines))
        for name, scores in metrics["subspaces"].items():
            self._warn_of_collapse(name, scores)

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
