"""A frozen Hugging Face model with small trainable adapters."""

import json
import re
import zlib
from functools import cached_property
from typing import Any, cast

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import without_bars
from polarized_vae.text.pretrained.adapters import AdaptedLinear, Adapter
from polarized_vae.text.pretrained.downloads import fetch


class Checkpoint:
    """A pretrained model's files. Its weights are mapped into memory, and read only where they are used."""

    def __init__(self, name: str, purpose: str) -> None:
        self.name, self.folder = name, fetch(name, purpose)
        self.config: dict[str, Any] = json.loads((self.folder / "config.json").read_bytes())

    @cached_property
    def weights(self) -> dict[str, Tensor]:
        """By their names within the base model."""
        stored = load_file(self.folder / "model.safetensors")
        return {re.sub(r"^(model|deberta)\.", "", name): value for name, value in stored.items()}

    @property
    def table(self) -> Tensor:
        """The token embeddings. Of weights that are tied, a file holds only one."""
        for name in ("shared.weight", "decoder.embed_tokens.weight", "embeddings.word_embeddings.weight"):
            if name in self.weights:
                return self.weights[name].float()
        raise InputError(
            f"{self.name} is no encoder-decoder with shared embeddings. Name a BART or T5 model."
        )

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "weights"}


class Backbone(nn.Module):
    """Only the adapters are its parameters. `transformers` is imported when `model` is first needed."""

    def __init__(self, checkpoint: Checkpoint, auto_class: str, rank: int, adapted: str) -> None:
        """`adapted` is a pattern for the names of the projections that get an adapter."""
        super().__init__()
        self.checkpoint, self._auto_class, self.has_trained = checkpoint, auto_class, False
        shapes = {name.removesuffix(".weight"): own.shape for name, own in sorted(checkpoint.weights.items())}
        chosen = (name for name, shape in shapes.items() if len(shape) == 2 and re.fullmatch(adapted, name))
        self.adapters = nn.ModuleDict(
            {_key(name): Adapter(shapes[name][0], shapes[name][1], rank) for name in chosen}
        )

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def suits_int8(self) -> bool:
        """Weights that are still changing are not worth converting."""
        return self.device.type == "cpu" and not self.has_trained

    @property
    def model(self) -> Any:
        return self._model if self._model.device == self.device else self._model.to(self.device)

    @cached_property
    def _model(self) -> Any:
        import transformers

        with without_bars(transformers), torch.random.fork_rng([]):
            model = getattr(transformers, self._auto_class).from_pretrained(
                self.checkpoint.folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
            )
        model.requires_grad_(False)
        for key, adapter in self.adapters.items():
            frozen = model.base_model.get_submodule(name := key.replace("-", "."))
            model.base_model.set_submodule(name, AdaptedLinear(frozen, cast(Adapter, adapter)))
        return model.eval()  # its dropout is slow on a CPU, and adapters see few epochs

    @torch.no_grad()
    def merged(self, name: str) -> tuple[Tensor, Tensor]:
        """A layer's weight, with its adapter added, and its bias."""
        weight, bias = (self.checkpoint.weights[f"{name}.{part}"].float() for part in ("weight", "bias"))
        if _key(name) in self.adapters:
            adapter = cast(Adapter, self.adapters[_key(name)])
            weight = weight.addmm(adapter.up, adapter.down)
        return weight, bias

    def identity(self) -> list[object]:
        """It changes whenever `merged` would."""
        file = (self.checkpoint.folder / "model.safetensors").resolve()
        sums = [zlib.crc32(own.detach().numpy().data) for own in self.parameters()]
        return [str(file), file.stat().st_mtime_ns, sums]

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_model"}


def _key(name: str) -> str:
    return name.replace(".", "-")  # a module's name cannot have a dot
