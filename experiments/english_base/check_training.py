"""Training the check on labelled rewrites, resumably."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from experiments.english_base.labels import Label, faulty_hunk
from polarized_vae.support.devices import has_bf16
from polarized_vae.text.layers.int8_products import int8_products
from polarized_vae.text.layers.products import bf16_products
from polarized_vae.text.pretrained.check import Check, Marked

_BATCH, _WARM_UP, _SAVE_EVERY = 24, 30, 100
_FAULT_WEIGHT = 0.5


def train_check(check: Check, labels: Sequence[Label], learning_rate: float, checkpoint: Path) -> None:
    """One pass, in batches of one length, with a rate that falls to zero."""
    rng, lengths = np.random.default_rng(0), np.array([len(own.source) + len(own.output) for own in labels])
    order = np.argsort(lengths * rng.uniform(1, 1.2, len(lengths)))
    batches = np.array_split(order, max(len(order) // _BATCH, 1))
    batches = [[labels[row] for row in batches[at]] for at in rng.permutation(len(batches))]
    optimizer = torch.optim.AdamW(check.parameters(), learning_rate, betas=(0.9, 0.99), fused=True)
    losses, bf16 = [], has_bf16(torch.device("cpu"))
    for step in range(_resume(check, optimizer, checkpoint), len(batches)):
        share = min((step + 1) / _WARM_UP, 1, 1.5 * (1 - step / len(batches)))
        optimizer.param_groups[0]["lr"] = share * learning_rate
        optimizer.zero_grad()
        with bf16_products(bf16), int8_products(not bf16):
            loss = _loss(check, [check.mark(own.source, own.output) for own in batches[step]], batches[step])
            loss.backward()
        torch.nn.utils.clip_grad_norm_(check.parameters(), 1.0)
        optimizer.step()
        losses.append(loss.item())
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == len(batches):
            _save(check, optimizer, step + 1, checkpoint)
            recent = np.mean(losses[-_SAVE_EVERY:])
            print(f"check: step {step + 1} of {len(batches)}, loss {recent:.3f}", flush=True)


def _loss(check: Check, marked: list[Marked], labels: list[Label]) -> Tensor:
    """Cross-entropy of the whole rewrite, and of the edit that a reader blamed."""
    losses = []
    for own, row, label in zip(marked, check(marked), labels, strict=True):
        losses.append(row.sum() if label.ok else _wrong(row.sum()))
        if (at := faulty_hunk(label)) is not None:
            losses.append(_FAULT_WEIGHT * _wrong(row[: len(own.ids)][torch.tensor(own.owners) == at].sum()))
    return torch.stack(losses).sum() / len(labels)


def _wrong(cost: Tensor) -> Tensor:
    return -torch.log(-torch.expm1(-cost - 1e-4))


def _save(check: Check, optimizer: torch.optim.Optimizer, step: int, file: Path) -> None:
    moments = optimizer.state_dict()["state"]
    tensors = {f"adam.{at}.{name}": value for at, own in moments.items() for name, value in own.items()}
    save_file(
        check.state_dict() | tensors | {"step": torch.tensor(step)},
        unfinished := file.with_suffix(".partial"),
    )
    unfinished.replace(file)


def _resume(check: Check, optimizer: torch.optim.Optimizer, file: Path) -> int:
    if not file.exists():
        return 0
    tensors, moments = {name: value.clone() for name, value in load_file(file).items()}, {}
    for key in [key for key in tensors if key.startswith("adam.")]:
        _, at, name = key.split(".")
        moments.setdefault(int(at), {})[name] = tensors.pop(key)
    step = int(tensors.pop("step"))
    check.load_state_dict(tensors)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return step
