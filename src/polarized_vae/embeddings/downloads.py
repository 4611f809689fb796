"""Where a pretrained encoder's files are."""

import logging
from pathlib import Path

from polarized_vae.criteria.embedding import HARMLESS_FILES
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import without_bars

logger = logging.getLogger(__name__)


def backbone_folder(name: str) -> Path:
    """`name` is a folder, or a Hub id with an optional @REVISION, which is downloaded once."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    import transformers
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    repository, _, revision = name.partition("@")
    try:
        if not try_to_load_from_cache(repository, "config.json", revision=revision or None):
            logger.warning("Downloading %s from the Hugging Face Hub, once.", repository)
        with without_bars(transformers):
            found = snapshot_download(repository, revision=revision or None, allow_patterns=HARMLESS_FILES)
        return Path(found)
    except Exception as error:  # the Hub's own errors, and those of whichever HTTP library it uses
        causes = (error, error.__cause__)
        statuses = {getattr(getattr(own, "response", None), "status_code", None) for own in causes}
        unknown = isinstance(error, RepositoryNotFoundError | RevisionNotFoundError) or statuses & {403, 404}
        if unknown or (isinstance(error, ValueError) and not isinstance(error, OSError)):
            raise InputError(
                f"Unknown backbone '{name}': it is no folder here, and no model that the Hugging Face Hub "
                "will give. Give a full id such as sentence-transformers/all-MiniLM-L6-v2, and run "
                "`hf auth login` if it is private."
            ) from error
        raise InputError(
            f"The backbone {repository} is not downloaded yet, and the Hugging Face Hub cannot be reached "
            f"({type(error).__name__}). Run this once while you are online, or train with --backbone FOLDER."
        ) from error
