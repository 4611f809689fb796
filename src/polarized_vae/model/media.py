"""Which `Medium` a configuration has."""

from polarized_vae.arrays.medium import ArrayMedium
from polarized_vae.config import Config
from polarized_vae.data import Corpus
from polarized_vae.model.medium import Codec, Medium
from polarized_vae.support.errors import InputError
from polarized_vae.text.medium import TextMedium


def medium_type(config: Config) -> type[Medium]:
    return TextMedium if config.medium == "text" else ArrayMedium


def medium_of(config: Config, codec: Codec) -> Medium:
    return medium_type(config)(config, codec)


def require_medium(corpus: Corpus, config: Config, mend: str) -> None:
    """Bare arrays look like vectors, but may be images or sound."""
    if corpus.medium != config.medium and (corpus.medium != "vectors" or config.medium == "text"):
        raise InputError(f"The data holds {corpus.medium}, and the model is for {config.medium}. {mend}.")
