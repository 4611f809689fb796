"""Where a model's files are: in a folder here, in the package, or on the Hugging Face Hub."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from polarized_vae.support.errors import InputError

DEFAULT = Path(__file__).parent / "english-base"
BUNDLED = {folder.name: folder for folder in (DEFAULT, DEFAULT.with_name("english"))}


def locate(source: str | Path, files: Callable[[], Sequence[str]]) -> Path:
    """The folder. Of a model on the Hub, only the files that `files` names are downloaded."""
    path = Path(source).expanduser()
    if path.is_dir():
        return path
    if isinstance(source, str) and source in BUNDLED:
        return BUNDLED[source]
    if path.exists():
        raise InputError(f"{source} is a file. Give the model's folder.")
    # `runs/typo` has the shape of a Hub id too, but not when there is a folder `runs`.
    if isinstance(source, Path) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source) or path.parent.is_dir():
        raise InputError(f"There is no folder {source}. Give a folder that `pvae train` wrote, or a Hub id.")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(source, allow_patterns=list(files())))
    except Exception as error:  # the Hub's own errors, and those of whichever HTTP library it uses
        raise InputError(
            f"{source} is no folder here, and the Hugging Face Hub did not supply it "
            f"({type(error).__name__}). Check the name and the connection."
        ) from error
