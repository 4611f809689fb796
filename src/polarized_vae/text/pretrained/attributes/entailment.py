"""Whether an edit still speaks of the same thing, by the entailment model that the check is built on."""

import numpy as np
from torch.nn import functional

from polarized_vae.text.pretrained.backbone import Backbone, Checkpoint
from polarized_vae.text.pretrained.int8.deberta import Int8Deberta
from polarized_vae.text.pretrained.sentences import tokenizer_of

_SURELY_NOT = -8.0  # a log-probability
_CONTRADICTS = 24.0  # enough to sink any edit


class Entailment:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._backbone = Backbone(checkpoint, "AutoModelForSequenceClassification", 1, adapted="")
        self._int8 = Int8Deberta(self._backbone, marked_layer=0)
        labels = checkpoint.config.get("label2id", {})
        self._neutral, self._contradiction = labels.get("neutral", -1), labels.get("contradiction", 0)

    def unrelated(self, source: str, edit: str, may_contradict: bool = True) -> float:
        """From 0 to 8, with the log-probability that the source neither entails nor contradicts the edit.

        Either will do, since a change of opinion contradicts, and a change of style entails. Where the edit
        may not contradict, one that does scores far above 8.
        """
        checkpoint = self._backbone.checkpoint
        ids = tokenizer_of(checkpoint.name).encode(source, edit).ids
        unmarked = np.zeros((1, len(ids), checkpoint.config["hidden_size"]), np.float32)
        first = self._int8.states([ids], unmarked)[0, 0]
        pooled = functional.gelu(functional.linear(first, *self._backbone.merged("pooler.dense")))
        logits = functional.linear(pooled, *self._backbone.merged("classifier"))
        scores = logits.log_softmax(0)
        if not may_contradict and scores.argmax() == self._contradiction:
            return _CONTRADICTS
        return max(float(scores[self._neutral]) - _SURELY_NOT, 0)
