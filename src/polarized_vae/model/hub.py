"""Where a model's files are: in a folder here, in the package, or on the Hugging Face Hub."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from polarized_vae.support.errors import InputError

DEFAULT = Path(__file__).parent / "english-base"
BUNDLED = {folder.name: folder for folder in (DEFAULT, DEFAULT.with_name("english"))}

_HUB_ID = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>\S+))?")


def locate(source: str | Path, files: Callable[[], Sequence[str]]) -> Path:
    """The folder. Of a model on the Hub, OWNER/NAME[@REVISION], only the given `files` are downloaded."""
    path = Path(source).expanduser()
    if path.is_dir():
        return path
    if isinstance(source, str) and source in BUNDLED:
        return BUNDLED[source]
    if path.exists():
        raise InputError(f"{source} is a file. Give the model's folder.")
    if isinstance(source, Path) or not (hub_id := _HUB_ID.fullmatch(source)):
        raise InputError(f"There is no folder {source}. Give a folder that `pvae train` wrote, or a Hub id.")
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    try:
        return Path(
            snapshot_download(hub_id["repository"], revision=hub_id["revision"], allow_patterns=list(files()))
        )
    except Exception as error:  # the Hub's own errors, and those of whichever HTTP library it uses
        hint = "Check the name and the connection."
        if isinstance(error, RepositoryNotFoundError):
            hint = "Check the name. If the model is private or gated, run `hf auth login` or set HF_TOKEN."
        elif isinstance(error, RevisionNotFoundError):
            hint = "After the @, give one of its branches, tags or commits."
        raise InputError(
            f"There is no folder {source}, and the Hugging Face Hub did not supply it "
            f"({type(error).__name__}). {hint}"
        ) from error
