"""Running BART's graphs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from polarized_vae.text.pretrained.backbone import Backbone
from polarized_vae.text.pretrained.int8.sessions import Session
from polarized_vae.text.pretrained.prompts import Prompt
from polarized_vae.text.pretrained.sentences import Ids

_FIRST_POSITION = 2  # BART's table of positions starts with two unused rows
_REMEMBERED = 256  # sources, so that all of a sentence's candidates share one pass of the encoder
_LEAST_ALIVE = 0.8  # share of the rows: above it, computing finished rows is cheaper than copying the rest


def is_bart(config: dict[str, Any]) -> bool:
    """Whether the graphs compute this model."""
    usual = config["model_type"] == "bart" and config.get("activation_function") == "gelu"
    return usual and not config.get("scale_embedding") and config["d_model"] % 16 == 0


class Int8Bart:
    def __init__(self, backbone: Backbone, writable: list[int]) -> None:
        self.checkpoint, threads = backbone.checkpoint, torch.get_num_threads()
        self.encoder = Session("bart_graphs:encoder", threads, backbone)
        self.memory = Session("bart_graphs:memory", threads, backbone)
        self.step = Session("bart_graphs:step", threads, backbone, writable)
        self._encoded: dict[Ids, np.ndarray] = {}

    def positions(self, stack: str) -> np.ndarray:
        return self.checkpoint.weights[f"{stack}.embed_positions.weight"][_FIRST_POSITION:].float().numpy()

    def encode(self, sources: Sequence[Ids]) -> torch.Tensor:
        """[sources, longest, width]."""
        table, positions = self.checkpoint.table.numpy(), self.positions("encoder")
        states = np.zeros((len(sources), max(map(len, sources)), table.shape[1]), np.float32)
        known = self._encoded = self._encoded if len(self._encoded) < _REMEMBERED else {}
        for row, ids in enumerate(sources):
            if ids not in known:
                known[ids] = self.encoder.open()(embedded=(table[list(ids)] + positions[: len(ids)])[None])[
                    0
                ][0]
            states[row, : len(ids)] = known[ids]
        return torch.from_numpy(states)


class Int8Steps:
    """A `Steps`."""

    def __init__(self, bart: Int8Bart, prompt: Prompt, extra: np.ndarray) -> None:
        self._step, self._positions = bart.step.open(), iter(bart.positions("decoder"))
        self._table, heads = bart.checkpoint.table.numpy(), bart.checkpoint.config["decoder_attention_heads"]
        self._extra, size = np.ascontiguousarray(self._table[extra].T), self._table.shape[1] // heads

        def keys_and_values(states: torch.Tensor) -> np.ndarray:
            """[2 * layers, rows, heads, tokens, size]."""
            (flat,) = bart.memory.open()(states=states.flatten(0, 1).contiguous().numpy())
            return flat.reshape(*states.shape[:2], -1, heads, size).transpose(2, 0, 3, 1, 4)

        used, rows = prompt.open_slots.any(0), prompt.memory.rows.numpy()
        slots, sources = keys_and_values(prompt.slots[:, used]), keys_and_values(prompt.memory.states)
        real = torch.cat([prompt.open_slots[:, used], prompt.memory.real[rows]], 1)
        self._inputs = {"real": real.int().numpy(), "shift": prompt.shift.numpy()}
        for at, (own, source) in enumerate(zip(slots, sources, strict=True)):
            self._inputs[f"memory{at}"] = np.ascontiguousarray(np.concatenate([own, source[rows]], 2))
            self._inputs[f"past{at}"] = np.zeros((len(rows), heads, 0, size), np.float32)
        self._alive = np.arange(len(rows))

    def logits(self, ids: np.ndarray) -> np.ndarray:
        inputs = dict(self._inputs)
        embedded = inputs.pop("shift") + next(self._positions)
        embedded[self._alive, 0] += self._table[ids]
        logits, *present = self._step(embedded=embedded, extra=self._extra, **inputs)
        self._inputs |= {f"past{at}": own for at, own in enumerate(present)}
        return logits[self._alive]

    def keep(self, rows: np.ndarray) -> None:
        self._alive = alive = self._alive[rows]
        if len(set(alive)) < len(alive) or len(alive) < _LEAST_ALIVE * len(self._inputs["real"]):
            self._inputs = {name: own[alive] for name, own in self._inputs.items()}
            self._alive = np.arange(len(alive))
