"""The input pairs that a system is scored on."""

from dataclasses import dataclass
from pathlib import Path

from polarized_vae.data.lines import DEFAULT_ENCODING
from polarized_vae.data.system_files import read_inputs


@dataclass(frozen=True)
class TransferPairs:
    texts: list[str]
    exemplars: list[str]
    references: list[str] | None


def read_pairs(path: Path, encoding: str = DEFAULT_ENCODING) -> TransferPairs:
    """The columns `text`, `syntax` and, if it is there, `reference`. Refuses a blank in any of them."""
    columns = read_inputs(path, ("text", "syntax", "reference"), encoding)
    return TransferPairs(columns["text"], columns["syntax"], columns.get("reference"))
