"""Files of pretrained models: from a folder, from the Hub's cache, or downloaded once."""

import logging
from collections.abc import Sequence
from pathlib import Path

from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

TRANSFORMER_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def fetch(name: str, purpose: str, files: Sequence[str] = TRANSFORMER_FILES) -> Path:
    """The folder that holds `files`. `name` is a folder, or a Hub id with an optional @REVISION."""
    if (folder := Path(name).expanduser()).is_dir():
        if missing := [file for file in files if not (folder / file).is_file()]:
            raise InputError(f"{name} has no {missing[0]}. Give a folder that `save_pretrained` wrote.")
        return folder
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError, RepositoryNotFoundError

    repository, _, revision = name.partition("@")
    try:
        paths = [try_to_load_from_cache(repository, file, revision=revision or None) for file in files]
        if not all(isinstance(path, str) for path in paths):
            logger.warning("Downloading %s from the Hugging Face Hub, once. It %s.", repository, purpose)
            paths = [hf_hub_download(repository, file, revision=revision or None) for file in files]
    except Exception as error:  # the Hub's own errors, and those of whichever HTTP library it uses
        absent = isinstance(error, RepositoryNotFoundError | EntryNotFoundError | ValueError)
        if absent and not isinstance(error, LocalEntryNotFoundError):
            raise InputError(
                f"{name} is no folder here, and the Hugging Face Hub has no such model with "
                f"{', '.join(files)}. Check the name, and run `hf auth login` if it is private."
            ) from error
        raise InputError(
            f"This model needs {repository}, which is not downloaded yet, and the Hugging Face Hub did not "
            f"supply it ({type(error).__name__}). Run this or `pvae download` while you are online. With "
            "no download, train with --recipe general, or choose the small model: --model english."
        ) from error
    return Path(str(paths[0])).parents[len(Path(files[0]).parts) - 1]
