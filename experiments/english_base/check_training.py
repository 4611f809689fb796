"""Training a check, resumably: on readers' labels, or on a teacher's costs."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.utils.data import DataLoader

from experiments.english_base.labels import Label, faulty_hunk
from experiments.english_base.sampling import Sample
from polarized_vae.support.devices import has_bf16
from polarized_vae.text.layers.int8_products import int8_products
from polarized_vae.text.layers.products import bf16_products
from polarized_vae.text.pretrained.check import Check, Marked
from polarized_vae.text.pretrained.sentences import padded

_WARM_UP, _SAVE_EVERY = 30, 200
_EDIT_WEIGHT = 0.5
_MOST_WORKERS = 4


class Schedule(NamedTuple):
    passes: int
    batch: int
    learning_rate: float


class Batch(NamedTuple):
    marked: list[Marked]
    whole: np.ndarray  # [pairs] the chance that each rewrite is right
    edits: np.ndarray  # [pairs, 1 + edits] the same for the parts of its cost, or NaN if unknown


def train_check(
    check: Check, examples: Sequence[Label | Sample], schedule: Schedule, checkpoint: Path
) -> None:
    """In batches of one length, with a rate that falls to zero."""
    batches, device = _batches(examples, schedule), check.marks.device
    optimizer = torch.optim.AdamW(check.parameters(), schedule.learning_rate, betas=(0.9, 0.99), fused=True)
    done, losses = _resume(check, optimizer, checkpoint), []
    on_gpu, bf16 = device.type == "cuda", has_bf16(device)
    workers = min(os.cpu_count() or 1, _MOST_WORKERS) if on_gpu and done < len(batches) else 0
    loader = DataLoader(
        examples, batch_sampler=batches[done:], collate_fn=partial(_batch, check), num_workers=workers
    )
    for step, batch in enumerate(loader, done + 1):
        share = min(step / _WARM_UP, 1, 1.5 * (1 - (step - 1) / len(batches)))
        optimizer.param_groups[0]["lr"] = share * schedule.learning_rate
        optimizer.zero_grad()
        with bf16_products(bf16 and not on_gpu), int8_products(not bf16 and not on_gpu):
            with torch.autocast(device.type, torch.bfloat16, enabled=bf16 and on_gpu):
                costs = check(batch.marked)
            loss = _loss(costs, batch)
            loss.backward()
        torch.nn.utils.clip_grad_norm_(check.parameters(), 1.0)
        optimizer.step()
        losses.append(loss.detach())
        if step % _SAVE_EVERY == 0 or step == len(batches):
            _save(check, optimizer, step, checkpoint)
            print(
                f"{checkpoint.stem}: step {step} of {len(batches)}, loss {torch.stack(losses).mean():.3f}",
                flush=True,
            )
            losses = []


def _batches(examples: Sequence[Label | Sample], schedule: Schedule) -> list[list[int]]:
    rng, batches = np.random.default_rng(0), []
    lengths = np.array([len(own.source) + len(own.output) for own in examples])
    for _ in range(schedule.passes):
        order = np.argsort(lengths * rng.uniform(1, 1.2, len(lengths)))
        parts = np.array_split(order, max(len(order) // schedule.batch, 1))
        batches += [parts[at].tolist() for at in rng.permutation(len(parts))]
    return batches


def _batch(check: Check, examples: list[Label | Sample]) -> Batch:
    marked = [check.mark(own.source, own.output) for own in examples]
    whole = np.zeros(len(marked), np.float32)
    edits = np.full((len(marked), 1 + max(len(own.hunks) for own in marked)), np.nan, np.float32)
    for row, own in enumerate(examples):
        if isinstance(own, Sample):
            whole[row], edits[row, : len(own.costs)] = np.exp(-sum(own.costs)), np.exp(-np.array(own.costs))
        elif own.ok:
            whole[row] = 1
        elif (blamed := faulty_hunk(own)) is not None:
            edits[row, 1 + blamed] = 0
    return Batch(marked, whole, edits)


def _loss(costs: Tensor, batch: Batch) -> Tensor:
    """Cross-entropy of the whole rewrite, and of each edit that a reader blamed or the teacher scored."""
    whole, edits = (torch.from_numpy(own).to(costs.device) for own in (batch.whole, batch.edits))
    owners, real = padded([own.owners for own in batch.marked], costs.device)
    parts = torch.zeros_like(edits).scatter_add(1, (owners + 1) * real, costs)
    of_edits = (_cross_entropy(parts, edits.nan_to_num()) * ~edits.isnan()).sum(1)
    return (_cross_entropy(costs.sum(1), whole) + _EDIT_WEIGHT * of_edits).mean()


def _cross_entropy(cost: Tensor, right: Tensor) -> Tensor:
    return right * cost - (1 - right) * torch.log(-torch.expm1(-cost - 1e-4))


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


def auc(check: Check, labels: Sequence[Label]) -> float:
    verdicts = check.judge([(label.source, label.output) for label in labels])
    return float(roc_auc_score([label.ok for label in labels], [-verdict.cost for verdict in verdicts]))
