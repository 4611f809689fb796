"""The learned check: would a careful writer use this rewrite in its source's place?

An entailment model with adapters reads both sentences, with the changed words marked. Each changed token
gets a cost, and the rewrite is right with probability exp(-sum of the costs), so one bad edit sinks it.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn import functional

from polarized_vae.config import PretrainedConfig
from polarized_vae.text.pretrained.backbone import Backbone, Checkpoint
from polarized_vae.text.pretrained.edits import Hunk, hunks, words
from polarized_vae.text.pretrained.int8.deberta import Int8Deberta
from polarized_vae.text.pretrained.sentence_vectors import sentence_vectors
from polarized_vae.text.pretrained.sentences import padded, tokenizer_of

BACKBONE = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"
BUNDLED = Path(__file__).with_name("check.safetensors")
PURPOSE = "checks that each rewrite is natural and means the same"

_RANK = 32
_FROZEN_LAYERS = 3  # the lowest have no adapters, so no gradient has to pass through them
_KEPT, _BESIDE, _MOVED, _CHANGED = range(4)
_BATCH = 32
_SENTENCE_ENCODER = PretrainedConfig().sentence_encoder  # the calibration holds for no other
_DISTANCE_SCALE = 30  # rewrites of one meaning lie within a few hundredths


class Marked(NamedTuple):
    """A source and a rewrite as one sequence of tokens."""

    ids: list[int]
    marks: list[int]  # how each token differs, counted on from 4 in the rewrite
    owners: list[int]  # the hunk that each token is in or beside, or -1
    hunks: list[Hunk]


class Verdict(NamedTuple):
    cost: float  # in nats, of the whole rewrite
    hunks: dict[Hunk, float]  # the part of that which each hunk bears
    distance: float  # cosine, between the sentence vectors of the source and the rewrite

    def evidence(self, surprise: float) -> dict[str, float]:
        """What a confidence follows from. `surprise` is the generator's at the edits, in nats."""
        own = {"check_cost": self.cost, "edits": len(self.hunks), "meaning_distance": self.distance}
        return own | {"surprise": surprise}


class Check(nn.Module):
    calibration: Tensor  # see `confidence`

    def __init__(self, backbone: str = BACKBONE) -> None:
        super().__init__()
        checkpoint, self._tokenizer = Checkpoint(backbone, PURPOSE), tokenizer_of(backbone, PURPOSE)
        adapted = rf"encoder\.layer\.(?![0-{_FROZEN_LAYERS - 1}]\.).*"
        self.backbone = Backbone(checkpoint, "AutoModelForSequenceClassification", _RANK, adapted)
        width = checkpoint.config["hidden_size"]
        self.marks = nn.Parameter(0.05 * torch.randn(8, width))
        self.token_cost = nn.Sequential(nn.Linear(width, 128), nn.GELU(), nn.Linear(128, 1))
        self.entailment_cost = nn.Linear(len(checkpoint.weights["classifier.bias"]), 1)
        self.register_buffer("calibration", torch.tensor([1.0, 0.0, 0.0, 0.0, 0.0]))
        self.threshold = 0.5  # the least confidence that is shown by default
        self.eval()

    @classmethod
    def load(cls, file: Path) -> Self:
        with safe_open(file, "pt") as stored:
            settings = json.loads(stored.metadata()["settings"])
            check = cls(settings["backbone"])
            check.threshold = settings["threshold"]
            check.load_state_dict({name: stored.get_tensor(name) for name in stored.keys()})  # noqa: SIM118
        return check

    def to_bytes(self) -> bytes:
        weights = {name: value.cpu().half() for name, value in self.state_dict().items()}
        return save(
            weights,
            {
                "settings": json.dumps(
                    {"backbone": self.backbone.checkpoint.name, "threshold": self.threshold}
                )
            },
        )

    @staticmethod
    def features(evidence: Mapping[str, float]) -> list[float]:
        """The check's own log odds, and the logs of the rest."""
        odds = -np.log(np.expm1(np.clip(evidence["check_cost"], 1e-4, 30)))
        rest = evidence["surprise"], evidence["edits"], _DISTANCE_SCALE * evidence["meaning_distance"]
        return [float(odds), *np.log1p(rest).tolist()]

    def confidence(self, evidence: Mapping[str, float]) -> float:
        """A logistic regression on `features`, fitted on dev."""
        return float(1 / (1 + np.exp(-self.calibration.cpu().numpy() @ [*self.features(evidence), 1])))

    @torch.no_grad()
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """For each (source, rewrite)."""
        marked = [self.mark(*pair) for pair in pairs]
        order = sorted(range(len(marked)), key=lambda at: len(marked[at].ids))
        texts = list({text for pair in pairs for text in pair})
        vectors = dict(zip(texts, sentence_vectors(_SENTENCE_ENCODER, texts), strict=True))
        verdicts: dict[int, Verdict] = {}
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            for at, costs in zip(rows, self([marked[at] for at in rows]).cpu().numpy(), strict=True):
                own = marked[at]
                sums = np.bincount(np.add(own.owners, 1), costs[: len(own.ids)], len(own.hunks) + 1)
                by_hunk, (source, text) = dict(zip(own.hunks, sums[1:].tolist(), strict=True)), pairs[at]
                distance = max(1 - float(vectors[source] @ vectors[text]), 0)
                verdicts[at] = Verdict(float(sums.sum()), by_hunk, distance)
        return [verdicts[at] for at in range(len(marked))]

    def mark(self, source: str, text: str) -> Marked:
        encoding, found, sentences = self._tokenizer.encode(source, text), hunks(source, text), (source, text)
        ranges = [[hunk[:2] for hunk in found], [hunk[2:] for hunk in found]]
        changed = [
            {word for start, stop in own for word in words(sentence[start:stop])}
            for sentence, own in zip(sentences, ranges, strict=True)
        ]
        marks, owners = [], []
        for sequence, (first, last) in zip(encoding.sequence_ids, encoding.offsets, strict=True):
            mark, owner, side = _KEPT, -1, sequence or 0
            for at, (start, stop) in enumerate(() if sequence is None else ranges[side]):
                if start < last <= stop:
                    before, after = sentences[side][:last], sentences[side][last:]
                    word = before.rpartition(" ")[2] + after.partition(" ")[0]
                    mark, owner = _MOVED if set(words(word)) & changed[1 - side] else _CHANGED, at
                    break
                if last == start or first <= stop + 1 <= last:
                    mark, owner = _BESIDE, at
            marks.append(mark + 4 * side)
            owners.append(owner)
        return Marked(encoding.ids, marks, owners, found)

    def forward(self, batch: Sequence[Marked]) -> Tensor:
        """[pairs, tokens] costs. The first token bears what belongs to no single edit."""
        ids, real = padded([own.ids for own in batch], self.marks.device)
        marks = padded([own.marks for own in batch], ids.device)[0]
        marking = functional.embedding(marks, self.marks)
        self.backbone.has_trained |= torch.is_grad_enabled()
        if self.backbone.suits_int8:
            states = self._int8.states([own.ids for own in batch], marking.numpy())
        else:
            states = self._states(ids, real, marking)
        logits = self.token_cost(states)[..., 0] - 3
        pooled = functional.gelu(self._frozen("pooler.dense", states[:, 0]))
        entailment = self.entailment_cost(self._frozen("classifier", pooled) / 4)
        costs = functional.softplus(torch.cat([logits[:, :1] + entailment, logits[:, 1:]], 1))
        return costs * ((marks % 4 != _KEPT) | (torch.arange(ids.shape[1], device=ids.device) == 0))

    @cached_property
    def _int8(self) -> Int8Deberta:
        return Int8Deberta(self.backbone, _FROZEN_LAYERS)

    def _frozen(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, *(own.to(inputs.device) for own in self.backbone.merged(name)))

    def _states(self, ids: Tensor, real: Tensor, marks: Tensor) -> Tensor:
        model = self.backbone.model.deberta
        encoder, states = model.encoder, model.embeddings(input_ids=ids, mask=real)
        mask, distances = encoder.get_attention_mask(real), encoder.get_rel_pos(states)
        # DeBERTa scores each token against 512 relative positions. A sentence pair needs few of them.
        table = encoder.get_rel_embedding()
        middle = len(table) // 2
        span = min(ids.shape[1], middle)
        for depth, layer in enumerate(encoder.layer):
            layer.attention.self.pos_ebd_size = span
            states = states + marks if depth == _FROZEN_LAYERS else states
            states = layer(
                states, mask, relative_pos=distances, rel_embeddings=table[middle - span : middle + span]
            )[0]
        return states
