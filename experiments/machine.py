"""What a result was measured on."""

import platform
from typing import Any

import torch

from polarized_vae.support.devices import resolve_device


def describe_machine() -> dict[str, Any]:
    features, device = torch.cpu.get_capabilities(), resolve_device()
    name = features.get("cpu_name", platform.machine())
    return {
        "processor": f"{name} ({torch.backends.cpu.get_cpu_capability()})",
        "threads": torch.get_num_threads(),
        "device": torch.cuda.get_device_name() if device.type == "cuda" else device.type,
        "python": platform.python_version(),
        "torch": torch.__version__,
    }
