"""Which `Medium` a configuration has."""

from polarized_vae.config import Config
from polarized_vae.model.array_medium import ArrayMedium
from polarized_vae.model.medium import Codec, Medium
from polarized_vae.model.text_medium import TextMedium


def medium_type(config: Config) -> type[Medium]:
    return TextMedium if config.medium == "text" else ArrayMedium


def medium_of(config: Config, codec: Codec) -> Medium:
    return medium_type(config)(config, codec)
