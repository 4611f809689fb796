"""Which processor does the work, and at what precision."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

# A forked process has none of OpenMP's threads, and would wait for them for ever. DataLoader does the same.
if os.name == "posix":
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


_chosen = ContextVar("chosen", default="auto")


def resolve_device(name: str = "auto", network: nn.Module | None = None) -> torch.device:
    """`auto` is CUDA, then Apple's MPS, then the CPU. Refuses a device that this machine lacks or cannot run.

    `auto` keeps a `network` with an LSTM off MPS (pytorch issues 164299 and 102911).
    """
    name = _chosen.get() if name == "auto" else name
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    if name == "auto" and network is not None and any(isinstance(m, nn.LSTM) for m in network.modules()):
        counts["mps"] = 0
    present = [kind for kind, count in counts.items() if count]
    kind, _, number = (present[0] if name == "auto" else name).partition(":")
    if kind not in present or (number and not (number.isdecimal() and int(number) < counts[kind])):
        raise InputError(f"This machine has no device '{name}'. Choose from: auto, {', '.join(present)}.")
    device = torch.device(kind, int(number)) if number else torch.device(kind)
    try:
        _run_a_kernel(device)
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        fault = f"This build of torch cannot run on {device} ({cause}). Update the driver or torch"
        if name != "auto":
            raise InputError(f"{fault}, or give --device cpu.") from None
        logger.warning("%s. The CPU is used instead.", fault)
        return torch.device("cpu")
    return device


def _run_a_kernel(device: torch.device) -> None:
    """A card is counted even if its driver is too old, or this torch has no kernels for it."""
    torch.ones(1, device=device).add(1).item()


@contextmanager
def default_device(name: str) -> Iterator[None]:
    """Meanwhile `auto` means this device, so that a model which a criterion loads follows --device."""
    token = _chosen.set(name)
    try:
        yield
    finally:
        _chosen.reset(token)


def has_bf16(device: torch.device) -> bool:
    """Whether bfloat16 products run in hardware. Emulated, they are far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def on(device: torch.device, array: np.ndarray) -> Tensor:
    """The array as a tensor on `device`. A CUDA copy is queued without waiting for the card."""
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)
