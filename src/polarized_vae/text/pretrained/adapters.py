"""Frozen Hugging Face models with small trainable adapters."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from polarized_vae.support.progress import without_bars
from polarized_vae.text.layers.products import in_bf16

_ROW_MULTIPLE = 32  # oneDNN compiles a kernel for every new shape


def load_model(auto_class: str, folder: Path) -> Any:
    import transformers

    with without_bars(transformers):
        return getattr(transformers, auto_class).from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )


class LoraLinear(nn.Module):
    """A frozen projection plus a trained one of low rank (Hu et al. 2022).

    Unlike peft's, it keeps a bfloat16 copy of the frozen weight, which more than doubles training speed on a CPU.
    """

    weight: Tensor
    bias: Tensor | None

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        for name in ("weight", "bias"):
            tensor = getattr(frozen, name)
            self.register_buffer(name, None if tensor is None else tensor.detach(), persistent=False)
        self.down = nn.Parameter(nn.Linear(frozen.in_features, rank).weight.detach())
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))
        self._bf16_weight: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        weight, flat = self.weight, inputs.flatten(0, -2)
        rows = len(flat)
        if in_bf16():
            weight = self._bf16_weight = weight.bfloat16() if self._bf16_weight is None else self._bf16_weight
            flat = functional.pad(flat.bfloat16(), (0, 0, 0, -rows % _ROW_MULTIPLE))
        down, up = self.down.to(weight.dtype), self.up.to(weight.dtype)
        outputs = functional.linear(flat, weight, None if self.bias is None else self.bias.to(weight.dtype))
        outputs = outputs.addmm_(flat @ down.T, up.T) if in_bf16() else outputs + flat @ down.T @ up.T
        return outputs[:rows].unflatten(0, inputs.shape[:-1]).to(inputs.dtype)


def add_adapters(model: nn.Module, rank: int, within: tuple[str, ...]) -> None:
    """LoRA on every projection whose name starts with one of `within`.

    The model's own weights become buffers that are not stored, so optimizers and model folders never see them.
    """
    for module in model.modules():
        for name, tensor in [*module.named_parameters(recurse=False), *module.named_buffers(recurse=False)]:
            delattr(module, name)
            module.register_buffer(name, tensor.detach(), persistent=False)
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear) and name.startswith(within):
            model.set_submodule(name, LoraLinear(module, rank))
