"""Which `Medium` a configuration has."""

from collections.abc import Callable
from pkgutil import resolve_name

from polarized_vae.config import Config
from polarized_vae.data import Corpus
from polarized_vae.model.inputs import Codec
from polarized_vae.model.medium import Medium
from polarized_vae.support.errors import InputError

# The first that fits is taken. Each is imported on first use, so a model loads only its own package.
MEDIA: dict[str, Callable[[Config], bool]] = {
    "polarized_vae.embeddings.medium:BackboneMedium": lambda config: bool(
        config.embeddings and config.embeddings.backbone
    ),
    "polarized_vae.embeddings.medium:LinearMedium": lambda config: config.embeddings is not None,
    "polarized_vae.arrays.table_medium:TableMedium": lambda config: config.medium == "table",
    "polarized_vae.arrays.vector_medium:VectorMedium": lambda config: config.erasure is not None,
    "polarized_vae.arrays.medium:ArrayMedium": lambda config: config.medium != "text",
    "polarized_vae.text.pretrained.attributes.medium:InfillingMedium": lambda config: config.infills,
    "polarized_vae.text.pretrained.medium:PretrainedMedium": lambda config: config.pretrained is not None,
    "polarized_vae.text.editing.medium:EditingMedium": lambda config: config.edits,
    "polarized_vae.text.copying.medium:CopyingMedium": lambda config: config.copied is not None,
    "polarized_vae.text.plain.medium:PlainMedium": lambda config: True,
}


def medium_type(config: Config) -> type[Medium]:
    return resolve_name(next(name for name, fits in MEDIA.items() if fits(config)))


def medium_of(config: Config, codec: Codec) -> Medium:
    return medium_type(config)(config, codec)


def every_medium() -> list[type[Medium]]:
    return list(map(resolve_name, MEDIA))


def require_medium(corpus: Corpus, config: Config, hint: str) -> None:
    """Bare arrays look like vectors, but may be images or sound."""
    if corpus.medium != config.medium and (corpus.medium != "vectors" or config.medium in ("text", "table")):
        raise InputError(f"The data holds {corpus.medium}, and the model is for {config.medium}. {hint}.")
