"""The `strong` recipe without any multitask loss or balancing, and with one thing changed at a time."""

from typing import Any

from polarized_vae.config import Config
from polarized_vae.recipes import resolve_config

STEPS = 500

_MEMORY, _WORD_POSITION = "subspaces.semantics.memory", "subspaces.syntax.multitask.word_position"
_BALANCE = "training.balance_constructions"

# name: (what differs, its settings)
ABLATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "strong": ("nothing", {}),
    "no-proximity": ("no proximity loss", {"subspaces.*.weight": 0}),
    "margin": (
        "the paper's margin loss for InfoNCE",
        {"subspaces.*.loss": "margin", "subspaces.*.weight": 10},
    ),
    "sees-order": ("an LSTM encodes semantics", {"subspaces.semantics.encoder.kind": "lstm"}),
    "sees-words": ("syntax is read from the words", {"subspaces.syntax.encoder.kind": "lstm"}),
    "no-memory": ("no memory to copy from", {_MEMORY: None}),
    "no-coverage": ("no coverage", {f"{_MEMORY}.coverage": False}),
    "no-roles": ("no roles or links in the memory", {f"{_MEMORY}.roles": False}),
    "no-positives": ("codes never come from a positive", {"subspaces.*.from_positive": 0}),
    "no-word-noise": ("no words dropped or added", {_MEMORY: {"drop_words": 0, "add_words": 0}}),
    "no-memory-dropout": ("the memory is never withheld", {f"{_MEMORY}.dropout": 0}),
    "transformer": ("a Transformer decoder", {"decoder.kind": "transformer"}),
    "bag-of-words": ("with the bag-of-words loss", {"subspaces.semantics.multitask.bag_of_words": 0.1}),
    "word-position": ("with the word-position loss", {_WORD_POSITION: 0.3}),
    "tree": ("with the tree loss", {"subspaces.syntax.multitask.tree": 0.3}),
    "balanced": (
        "with word position and balanced constructions: **the recipe**",
        {_WORD_POSITION: 0.3, _BALANCE: True},
    ),
}


def ablation_config(name: str, steps: int = STEPS) -> Config:
    short = {"max_steps": steps, "kl_anneal_steps": steps // 2, "validate_every": steps, "dev_examples": 1000}
    plain = {_WORD_POSITION: 0, _BALANCE: False}
    return resolve_config("strong", settings=plain | ABLATIONS[name][1] | {"training": short})
