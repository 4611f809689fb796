"""The state of torch that training changes, and puts back."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

_CPU = torch.device("cpu")


@contextmanager
def training_arithmetic(device: torch.device = _CPU) -> Iterator[None]:
    """Flushes denormals, which slow a CPU many times over, and leaves the caller's random state alone."""
    torch.set_flush_denormal(True)
    try:
        with torch.random.fork_rng([] if device.type == "cpu" else [device], device_type=device.type):
            yield
    finally:
        torch.set_flush_denormal(False)
