"""Loading the guards' models from Hugging Face."""

from collections.abc import Iterator
from contextlib import contextmanager

from polarized_vae.evaluation.unavailable import Unavailable, import_extra
from polarized_vae.support.progress import without_bars


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Turns a failure to load a model into an `Unavailable` that says how to get it."""
    try:
        with without_bars(import_extra("transformers")):
            yield
    except OSError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"Its model {name} could not be loaded ({cause}). "
            "Run again with huggingface.co in reach: it is downloaded once."
        ) from error
