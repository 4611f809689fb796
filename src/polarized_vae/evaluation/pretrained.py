"""Loading the guards' models from Hugging Face."""

from collections.abc import Iterator
from contextlib import contextmanager

from polarized_vae.evaluation.unavailable import Unavailable, import_extra


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Keep transformers' own bars off standard error, and explain a model that cannot be had."""
    settings = import_extra("transformers").utils.logging
    had_bars = settings.is_progress_bar_enabled()
    settings.disable_progress_bar()
    try:
        yield
    except OSError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"Its model {name} could not be loaded ({cause}). "
            "Run again with huggingface.co in reach: it is downloaded once."
        ) from error
    finally:
        if had_bars:
            settings.enable_progress_bar()
