"""Which processor does the work, and at what precision."""

import numpy as np
import torch
from torch import Tensor

from polarized_vae.support.errors import InputError


def resolve_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA, then Apple's MPS, then the CPU. Refuses a device that this machine lacks."""
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}
    present = [kind for kind, count in counts.items() if count]
    kind, _, number = (present[0] if name == "auto" else name).partition(":")
    if kind not in present or (number and not (number.isdecimal() and int(number) < counts[kind])):
        raise InputError(f"This machine has no device '{name}'. Choose from: auto, {', '.join(present)}.")
    return torch.device(kind, int(number)) if number else torch.device(kind)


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
