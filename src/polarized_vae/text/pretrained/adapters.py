"""Frozen Hugging Face models with small trainable adapters."""

from pathlib import Path
from typing import Any

import torch
from torch import nn

from polarized_vae.support.progress import without_bars


def load_model(auto_class: str, folder: Path) -> Any:
    import transformers

    with without_bars(transformers):
        return getattr(transformers, auto_class).from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )


def add_adapters(model: Any, rank: int, within: tuple[str, ...]) -> None:
    """LoRA on every projection whose name starts with one of `within`.

    The model's own weights become buffers that are not stored, so optimizers and model folders never see them.
    """
    from peft import LoraConfig, inject_adapter_in_model

    linear = [name for name, module in model.named_modules() if isinstance(module, nn.Linear)]
    targets = [name for name in linear if name.startswith(within)]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), model)
    for module in model.modules():
        for name, tensor in [*module.named_parameters(recurse=False), *module.named_buffers(recurse=False)]:
            if not tensor.requires_grad:
                delattr(module, name)
                module.register_buffer(name, tensor.detach(), persistent=False)
