"""A parser's folder: a JSON description beside half-precision weights."""

from pathlib import Path

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from polarized_vae.support.atomic import staged_in
from polarized_vae.support.checksums import CHECKSUM, checksum, verify
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.network import Sizes, SpanNetwork
from polarized_vae.syntax.spans import Chain

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent / "english"
DESCRIPTION, WEIGHTS = "parser.json", "parser.safetensors"


class _Versioned(BaseModel):
    format_version: int


class Description(_Versioned):
    sizes: Sizes
    tags: list[str]
    chains: list[Chain]
    features: list[str]

    def new_network(self) -> SpanNetwork:
        return SpanNetwork(self.sizes, len(self.features), len(self.tags), len(self.chains))


def read_folder(folder: Path) -> tuple[Description, SpanNetwork]:
    hint = "Give a folder that `pvae parse --train` wrote."
    try:
        stored = (folder / DESCRIPTION).read_bytes()
        if (version := _Versioned.model_validate_json(stored).format_version) > FORMAT_VERSION:
            raise InputError(
                f"{folder / DESCRIPTION} has the newer format {version}. Upgrade polarized-vae to open it."
            )
        description = Description.model_validate_json(stored)
        network = description.new_network()
        with safe_open(folder / WEIGHTS, "pt") as file:
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
            verify(weights, (file.metadata() or {}).get(CHECKSUM))
        network.load_state_dict(weights)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{folder} is not a parser ({error}). {hint}") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise InputError(f"Cannot use {folder / DESCRIPTION} ({cause}). {hint}") from None
    except (SafetensorError, RuntimeError, ValueError):
        raise InputError(f"{folder / WEIGHTS} is damaged or belongs to another parser. {hint}") from None
    return description, network


def claim_folder(folder: Path, overwrite: bool) -> None:
    """Make `folder`, refusing one that holds a parser unless told to overwrite it."""
    if not overwrite and any((folder / name).exists() for name in (DESCRIPTION, WEIGHTS)):
        raise InputError(f"{folder} already holds a parser. Choose another folder, or pass --overwrite.")
    try:
        with staged_in(folder):
            pass
    except OSError as error:
        raise _unwritable(folder, error) from None


def write_folder(folder: Path, description: Description, network: SpanNetwork) -> None:
    weights = {name: tensor.half() for name, tensor in network.state_dict().items()}
    try:
        with staged_in(folder) as staging:
            (staging / WEIGHTS).write_bytes(save(weights, {CHECKSUM: checksum(weights)}))
            (staging / DESCRIPTION).write_text(description.model_dump_json() + "\n", encoding="utf-8")
    except OSError as error:
        raise _unwritable(folder, error) from None


def _unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write to {folder} ({error.strerror}). Choose a folder you can write to.")
