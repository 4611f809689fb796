"""Whether a text has a form, by its code in the syntax subspace or by its length."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.edits import words
from polarized_vae.text.pretrained.forms import CONSTRUCTIONS, FORMS, LENGTHS
from polarized_vae.text.pretrained.proposals import form_scores

# Log odds that a rewrite has a form. It was decoded from the form's place, so it needs less proof.
_LEAST_LOGIT, _LEAST_GAIN = -1.5, 1.5  # the gain is over the source
_UNSUITED = -4.0  # the log probability of a form that the generator would not choose for a sentence
_LENGTH_CHANGE, _LEAST_WORDS = 0.15, 2  # of the words; readers do not notice a single one


@dataclass(frozen=True)
class FormDetector:
    decoder: PretrainedDecoder
    styles: Callable[[Sequence[str]], Tensor]
    form: str

    def present(self, texts: Sequence[str]) -> list[bool]:
        """No text is shorter or longer on its own."""
        if self.form in LENGTHS:
            return [False] * len(texts)
        has = self._logits(texts) > 0
        if self.form == "active":  # the code misses some passives, which the generator would make active
            has &= form_scores(self.decoder, texts)[:, FORMS.index("active")] < _UNSUITED
        return has.tolist()

    def taken(self, source: str, rewrites: Sequence[str]) -> list[bool]:
        if self.form in LENGTHS:
            count, sign = len(words(source)), 1 if self.form == "longer" else -1
            least = max(_LENGTH_CHANGE * count, _LEAST_WORDS)
            return [sign * (len(words(text)) - count) >= least for text in rewrites]
        start, *reached = self._logits([source, *rewrites]).tolist()
        return [logit > max(start + _LEAST_GAIN, _LEAST_LOGIT) for logit in reached]

    @torch.no_grad()
    def _logits(self, texts: Sequence[str]) -> Tensor:
        logits = self.decoder.constructions(self.styles(texts).to(self.decoder.places.device)).cpu()
        if self.form == "active":
            return -logits[:, CONSTRUCTIONS.index("passive")]
        return logits[:, CONSTRUCTIONS.index(self.form)]
