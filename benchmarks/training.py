"""The fast training step against the plain one: how fast, and how well it learns."""

from collections.abc import Callable
from itertools import count
from time import process_time
from typing import Any
from unittest import mock

import torch
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.baseline import PlainLearner
from benchmarks.timing import seconds, side_by_side
from experiments.snli import Snli
from polarized_vae.config import Config
from polarized_vae.recipes import resolve_config
from polarized_vae.support.devices import has_bf16, resolve_device
from polarized_vae.support.progress import progress
from polarized_vae.text.layers import recurrence
from polarized_vae.training.batches import Batches
from polarized_vae.training.dataset import Dataset
from polarized_vae.training.loop import new_network
from polarized_vae.training.objective import Objective
from polarized_vae.training.step import Learner
from polarized_vae.training.validation import dev_batches, validate

ROUNDS, PLAIN_STEPS, FAST_STEPS = 5, 2, 20
LSTM_ROUNDS, LSTM_STEPS = 7, 3
QUALITY_STEPS = 300


def speed(snli: Snli) -> dict[str, Any]:
    """Anchors a second with the `paper` recipe, batch building included."""
    device, config = resolve_device(), resolve_config("paper")
    dataset = snli.dataset(config)
    variants = {"fp32": {"training.precision": "fp32"}}
    variants["fp32_exact_softmax"] = variants["fp32"] | {"training.softmax_words": None}
    if has_bf16(device):
        variants["bf16"] = {"training.precision": "bf16"}
    plain = {"plain": False, "plain_packed": True}
    runs = {name: _plain(dataset, config, device, pack) for name, pack in plain.items()}
    runs |= {
        name: _fast(dataset, resolve_config("paper", settings=s), device) for name, s in variants.items()
    }
    for run in runs.values():
        run()  # compiles kernels and fills allocators
    times = side_by_side(runs, ROUNDS)

    anchors = Batches(dataset.train, config).anchors_per_step
    rates = {
        name: anchors * (PLAIN_STEPS if name in plain else FAST_STEPS) / time for name, time in times.items()
    }
    baseline = max(rates[name] for name in plain)
    step_rate = _step_flops(dataset, config, device) * FAST_STEPS / times["fp32"] / 1e9
    machine_rate = _matrix_product_rate(device)
    return {
        "device": str(device),
        "bf16_in_hardware": has_bf16(device),
        "vocabulary": len(dataset.codec),
        "anchors_per_second": rates,
        "times_the_faster_baseline": {name: rates[name] / baseline for name in variants},
        "fp32_step_gflops": step_rate,
        "fp32_matrix_product_gflops": machine_rate,
        "share_of_matrix_product_rate": step_rate / machine_rate,
    }


def lstm(snli: Snli) -> dict[str, Any]:
    """Anchors a second of CPU time with the fused LSTM kernels, and with `nn.LSTM` in the same step."""
    config = resolve_config("paper-len", settings={"training.precision": "fp32"})
    dataset, cpu = snli.dataset(config), torch.device("cpu")
    with_kernels, other = (_fast(dataset, config, cpu, LSTM_STEPS) for _ in range(2))
    runs = {
        "kernels": with_kernels,
        "nn_lstm": mock.patch.object(recurrence, "uses_kernels", lambda _: False)(other),
    }
    for run in runs.values():
        run()
    times = side_by_side(runs, LSTM_ROUNDS, process_time)
    anchors = Batches(dataset.train, config).anchors_per_step * LSTM_STEPS
    return {
        "anchors_per_second": {name: anchors / time for name, time in times.items()},
        "ratio": times["nn_lstm"] / times["kernels"],
    }


def quality(snli: Snli) -> dict[str, Any]:
    """Dev scores after the same anchors, from the same first weights, by the exact softmax."""
    # The baseline can only draw negatives at random and compare means, so both do.
    alike = {"subspaces.*.negatives_from": "random", "subspaces.*.compare": "means"}
    config = resolve_config("paper", settings=alike)
    device, dataset = resolve_device(), snli.dataset(config)
    batches = Batches(dataset.train, config)
    plain = PlainLearner(new_network(dataset, config).to(device), dataset.train, config, pack=True)
    fast = Learner(Objective(new_network(dataset, config).to(device)), config.training)
    with progress("Training both", QUALITY_STEPS) as advance:
        for step in range(QUALITY_STEPS):
            plain.learn(batches.anchors(step), step)
            fast.learn(batches[step], step)
            advance(1)
    dev = dev_batches(dataset.dev, config)
    ours, theirs = validate(fast.network, dev), validate(plain.network, dev)
    return {
        "steps": QUALITY_STEPS,
        "fast": ours,
        "plain": theirs,
        "reconstruction_percent_higher": 100
        * (ours["dev_reconstruction"] / theirs["dev_reconstruction"] - 1),
        "triplet_accuracy_points_higher": {
            name: 100 * (scores["triplet_accuracy"] - theirs["subspaces"][name]["triplet_accuracy"])
            for name, scores in ours["subspaces"].items()
        },
    }


def _plain(dataset: Dataset, config: Config, device: torch.device, pack: bool) -> Callable[[], object]:
    learner = PlainLearner(new_network(dataset, config).to(device), dataset.train, config, pack)
    batches, steps = Batches(dataset.train, config), count()
    return lambda: [learner.learn(batches.anchors(step := next(steps)), step) for _ in range(PLAIN_STEPS)]


def _fast(
    dataset: Dataset, config: Config, device: torch.device, length: int = FAST_STEPS
) -> Callable[[], object]:
    learner = Learner(Objective(new_network(dataset, config).to(device)), config.training)
    batches, steps = Batches(dataset.train, config), count()
    return lambda: [learner.learn(batches[step := next(steps)], step) for _ in range(length)]


def _step_flops(dataset: Dataset, config: Config, device: torch.device) -> float:
    """The matrix products that a step really does, as torch counts them."""
    run = _fast(dataset, config, device)
    with FlopCounterMode(display=False) as counter:
        run()
    return counter.get_total_flops() / FAST_STEPS


def _matrix_product_rate(device: torch.device, size: int = 2048) -> float:
    matrix = torch.randn(size, size, device=device)
    return 2 * size**3 / min(seconds(lambda: matrix @ matrix) for _ in range(8)) / 1e9
