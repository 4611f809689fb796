"""The model folder: configuration, weights, what reads the examples, and a card. Nothing in it is pickled."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save

from polarized_vae.config import Config
from polarized_vae.model.card import model_card
from polarized_vae.model.config_paths import with_local_paths, with_paths
from polarized_vae.model.hub import locate
from polarized_vae.model.inputs import Codec
from polarized_vae.model.media import every_medium, medium_type
from polarized_vae.model.medium import Medium
from polarized_vae.model.network import Network
from polarized_vae.model.weights import load_weights, stored_weights
from polarized_vae.support.atomic import staged_in
from polarized_vae.support.checksums import checksum, verify
from polarized_vae.support.errors import InputError
from polarized_vae.support.local_paths import to_alias

CONFIG, WEIGHTS, CARD = "config.json", "model.safetensors", "README.md"

CHECKSUMS = "checksums"  # in the weights' metadata: of the weights, and of the files fitted with them


def every_file() -> tuple[str, ...]:
    """The names that a model of any medium may have in its folder."""
    stored = dict.fromkeys(name for medium in every_medium() for name in medium.FILES)
    return (CONFIG, WEIGHTS, *stored, CARD)


def refuse_to_replace(folder: Path, names: tuple[str, ...], hint: str) -> None:
    if taken := [name for name in names if (folder / name).exists()]:
        what = "a model" if WEIGHTS in taken else taken[0]
        raise InputError(f"{folder} already holds {what}. Choose another folder, or {hint}.")


def write_model(folder: Path, medium: Medium, network: Network, card: bytes | None) -> None:
    """Files are moved into place only when all are written, so a failure leaves the old ones whole."""
    try:
        with staged_in(folder) as staging:
            medium.save(staging)
            fitted = {name: _checksum(staging / name) for name in sorted(medium.files(medium.config))}
            weights = {key: value.cpu().contiguous() for key, value in stored_weights(network).items()}
            checksums = fitted | {WEIGHTS: checksum(weights)}
            # `save_file` would make the file private to its owner, and not raise OSError on a full disk.
            (staging / WEIGHTS).write_bytes(save(weights, {CHECKSUMS: json.dumps(checksums)}))
            stored = {"format_version": medium.FORMAT_VERSION, **with_paths(medium.config, to_alias).stored()}
            (staging / CONFIG).write_text(json.dumps(stored, indent=2) + "\n")
            (staging / CARD).write_bytes(card or model_card(medium.config, medium.describe()).encode())
    except OSError as error:
        raise InputError(
            f"Cannot write the model to {folder}: {error.strerror}. Choose another folder."
        ) from None


def read_model(source: str | Path) -> tuple[Config, Codec, Network, bytes | None]:
    """Refuses a folder that is newer than this version, or has a bad file, by that file's name."""
    folder = locate(source, every_file)
    with _reading(folder, CONFIG):
        config = _read_config(folder / CONFIG)
    with _reading(folder, WEIGHTS), safe_open(folder / WEIGHTS, "pt") as file:
        checksums = dict(json.loads((file.metadata() or {}).get(CHECKSUMS, "{}")))
        weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118 (not a dict)
        verify(weights, checksums.get(WEIGHTS))
        if any(tensor.isnan().any() for tensor in weights.values()):
            raise ValueError("A weight is NaN.")
    kind = medium_type(config)
    for name in kind.files(config):
        with _reading(folder, name):
            if name in checksums and checksums[name] != _checksum(folder / name):
                raise _damaged(folder, name, f"from another model than its {WEIGHTS}")
    with _reading(folder, *kind.files(config)):
        codec = kind.load(folder, config)
    with _reading(folder, CONFIG):
        network = kind(config, codec).network()
    try:
        load_weights(network, weights)
    except RuntimeError as error:
        raise _damaged(folder, WEIGHTS, f"from another model than its {CONFIG}") from error
    return config, codec, network, (folder / CARD).read_bytes() if (folder / CARD).is_file() else None


def _read_config(file: Path) -> Config:
    stored = json.loads(file.read_bytes())
    version = stored.pop("format_version")
    newer = InputError(f"{file} has the newer format {version}. Upgrade polarized-vae to open it.")
    try:
        config = Config.from_stored(stored)
    except InputError as error:
        if version > max(medium.FORMAT_VERSION for medium in every_medium()):
            raise newer from None
        raise InputError(f"{file} cannot be used. {error}") from None
    if version > medium_type(config).FORMAT_VERSION:
        raise newer
    return with_local_paths(config, file.parent)


@contextmanager
def _reading(folder: Path, *names: str) -> Iterator[None]:
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise InputError(
            f"{folder} is not a model: it has no {missing[0]}. Give a folder that `pvae train` wrote."
        )
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # `tokenizers` raises nothing narrower
        raise _damaged(folder, " or ".join(names), "from another model") from error


def _damaged(folder: Path, name: str, foreign: str) -> InputError:
    return InputError(
        f"{folder} cannot be opened: its {name} is cut short, damaged or {foreign}. Copy or train it again."
    )


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())
