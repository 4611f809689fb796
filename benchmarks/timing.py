"""Timing that is fair to each contender."""

import statistics
import time
from collections.abc import Callable, Mapping

import torch

Clock = Callable[[], float]


def seconds(work: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    _wait_for_gpu()
    start = clock()
    work()
    _wait_for_gpu()
    return clock() - start


def side_by_side(
    contenders: Mapping[str, Callable[[], object]], rounds: int, clock: Clock = time.perf_counter
) -> dict[str, float]:
    """Each one's median seconds. They take turns, so that a busy moment slows them alike."""
    times = [[seconds(work, clock) for work in contenders.values()] for _ in range(rounds)]
    return dict(zip(contenders, map(statistics.median, zip(*times, strict=True)), strict=True))


def _wait_for_gpu() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
