"""`embedding:MODEL`: two sentences are alike if a sentence-transformers model puts them near each other."""

from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from polarized_vae.criteria.base.cosines import CosineCriterion
from polarized_vae.support.cache import Arrays, cached, fingerprint
from polarized_vae.support.devices import resolve_device
from polarized_vae.support.errors import InputError
from polarized_vae.support.extras import needing
from polarized_vae.support.progress import progress, without_bars

_CHUNK = 1024
HARMLESS_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors", "*/model.safetensors"]


class Embedding(CosineCriterion):
    usage = "embedding:MODEL"
    text_only = True

    def _model_key(self) -> list[object]:
        """A folder may be trained further under the same name."""
        folder = Path(self.argument).expanduser()
        files = sorted(folder.rglob("*.safetensors")) if folder.is_dir() else []
        return [self.argument, *((file.stat().st_size, file.stat().st_mtime_ns) for file in files)]

    def content(self) -> tuple[object, ...]:
        return (*super().content(), self._model_key())

    def vectors(self) -> np.ndarray:
        return cached("embeddings", fingerprint(self._model_key(), self.corpus.examples), self._embed)["rows"]

    def _embed(self) -> Arrays:
        model, texts, parts = load_model(self.argument), self.corpus.examples, []
        with progress("Embedding", len(texts)) as advance:
            for start in range(0, len(texts), _CHUNK):
                chunk = texts[start : start + _CHUNK]
                rows = model.encode(chunk, normalize_embeddings=True, show_progress_bar=False)
                parts.append(rows.astype(np.float16))
                advance(len(chunk))
        return {"rows": np.concatenate(parts)}


def load_model(name: str) -> Any:
    """From a folder, or a Hub id with an optional @REVISION. Refuses pickles, and a model's own code."""
    from huggingface_hub import snapshot_download

    with needing("eval"):
        library, transformers = import_module("sentence_transformers"), import_module("transformers")
    device, (repository, _, revision) = str(resolve_device()), name.partition("@")
    try:
        with without_bars(transformers):
            folder = Path(name).expanduser()
            if not folder.is_dir():
                folder = Path(
                    snapshot_download(repository, revision=revision or None, allow_patterns=HARMLESS_FILES)
                )
            # The library would fall back on these for a module other than the Transformer.
            for pickle in folder.rglob("pytorch_model.bin"):
                if not pickle.with_name("model.safetensors").exists():
                    raise ValueError(f"{pickle.relative_to(folder)} is a pickle")
            options = {"trust_remote_code": False, "model_kwargs": {"use_safetensors": True}}
            return library.SentenceTransformer(str(folder), device=device, **options)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(
            f"Cannot load the embedding model '{name}': {cause}. Give a folder, or a full Hub id such as "
            "sentence-transformers/all-MiniLM-L6-v2, with safetensors weights and no code of its own. "
            "Run `hf auth login` if it is private."
        ) from None
