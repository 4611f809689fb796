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


def upload(folder: Path, repo_id: str, files: Sequence[str], private: bool, token: str | None) -> str:
    """The repository's address. Those of `files` that `folder` lacks are deleted there, and others stay."""
    if not (hub_id := _HUB_ID.fullmatch(repo_id)) or hub_id["revision"]:
        raise InputError(f"'{repo_id}' is not a Hub id. Write OWNER/NAME.")
    from huggingface_hub import HfApi

    api = HfApi(token=token)
    try:
        address = api.create_repo(repo_id, private=private, exist_ok=True)
        if private and not api.model_info(repo_id).private:
            raise InputError(
                f"{repo_id} exists and is public. Pass private=False to publish the model there."
            )
        api.upload_folder(
            repo_id=repo_id,
            folder_path=folder,
            delete_patterns=list(files),
            commit_message="Upload the model",
        )
    except InputError:
        raise
    except Exception as error:  # the Hub's own errors, and those of whichever HTTP library it uses
        hint = "Check the name and the connection."
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403):
            hint = f"Run `hf auth login`, or set HF_TOKEN, with a token that may write to {repo_id}."
        cause = " ".join(str(error).split())
        raise InputError(
            f"The Hugging Face Hub did not take {repo_id} ({type(error).__name__}: {cause:.300}). {hint}"
        ) from error
    return str(address)
