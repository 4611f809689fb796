"""The model folder: configuration, weights, tokenizer and card. Nothing in it is pickled."""

import json
import re
import tempfile
from pathlib import Path

from safetensors.torch import load_file, save

from polarized_vae.config import Config
from polarized_vae.errors import InputError
from polarized_vae.model.bank import BANK, Bank
from polarized_vae.model.card import model_card
from polarized_vae.model.network import Network
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.vocabulary import Vocabulary

FORMAT_VERSION = 1
CONFIG, WEIGHTS, CARD = "config.json", "model.safetensors", "README.md"
PARTS = (CONFIG, WEIGHTS, *Lexicon.FILES, BANK)  # of which a model has those that its configuration needs
FILES = (*PARTS, CARD)
BUNDLED = Path(__file__).parent / "english"


def refuse_to_replace(folder: Path, names: tuple[str, ...], mend: str) -> None:
    if taken := [name for name in names if (folder / name).exists()]:
        what = "a model" if WEIGHTS in taken else taken[0]
        raise InputError(f"{folder} already holds {what}. Choose another folder, or {mend}.")


def write_model(
    folder: Path,
    config: Config,
    vocabulary: Vocabulary,
    network: Network,
    bank: Bank | None,
    card: bytes | None,
) -> None:
    """Files are moved into place only when all are written, so a failure leaves the old ones whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as name:
            draft = Path(name)
            weights = {key: value.cpu().contiguous() for key, value in network.state_dict().items()}
            (draft / WEIGHTS).write_bytes(save(weights))
            stored = {"format_version": FORMAT_VERSION, **config.model_dump(mode="json")}
            (draft / CONFIG).write_text(json.dumps(stored, indent=2) + "\n")
            (draft / CARD).write_bytes(card or model_card(config, len(vocabulary)).encode())
            vocabulary.save(draft)
            if bank:
                bank.save(draft)
            for file in draft.iterdir():
                file.replace(folder / file.name)
    except OSError as error:
        raise InputError(
            f"Cannot write the model to {folder}: {error.strerror}. Choose another folder."
        ) from None


def read_model(source: str | Path) -> tuple[Config, Vocabulary, Network, Bank | None, bytes | None]:
    folder = _locate(source)
    if missing := [name for name in (CONFIG, WEIGHTS, *Vocabulary.FILES) if not (folder / name).is_file()]:
        raise InputError(
            f"{source} is not a model: it has no {missing[0]}. Give a folder that `pvae train` wrote."
        )
    reading = CONFIG
    try:
        stored = json.loads((folder / CONFIG).read_bytes())
        version = stored.pop("format_version")
        if version > FORMAT_VERSION:
            raise InputError(f"{source} has the newer format {version}. Upgrade polarized-vae to open it.")
        config = Config.parse(stored)
        kind = Lexicon if config.parsed else Vocabulary
        reading = " or ".join(kind.FILES)
        vocabulary = kind.load(folder)
        reading = BANK
        bank = Bank.load(folder) if config.banked else None
        reading = WEIGHTS
        network = Network(config, vocabulary)
        network.load_state_dict(load_file(folder / WEIGHTS))
    except InputError:
        raise
    except Exception as error:  # `tokenizers` raises nothing narrower
        raise InputError(
            f"{source} cannot be opened: its {reading} is missing, damaged or from another model. "
            "Copy or train it again."
        ) from error
    return (
        config,
        vocabulary,
        network,
        bank,
        (folder / CARD).read_bytes() if (folder / CARD).is_file() else None,
    )


def _locate(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if path.is_dir():
        return path
    if path.exists():
        raise InputError(f"{source} is a file. Give the model's folder.")
    # `runs/typo` has the shape of a Hub id too, but not when there is a folder `runs`.
    if isinstance(source, Path) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source) or path.parent.is_dir():
        raise InputError(f"There is no folder {source}. Give a folder that `pvae train` wrote, or a Hub id.")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(source, allow_patterns=list(FILES)))
    except Exception as error:  # the Hub's own errors, and those of whichever HTTP library it uses
        raise InputError(
            f"{source} is no folder here, and the Hugging Face Hub did not supply it "
            f"({type(error).__name__}). Check the name and the connection."
        ) from error
