"""The files that a system is scored on: its input pairs, and its outputs."""

from dataclasses import dataclass
from pathlib import Path

from polarized_vae.data import read_rows
from polarized_vae.data.lines import DEFAULT_ENCODING, broken_line, read_lines
from polarized_vae.support.errors import InputError


@dataclass(frozen=True)
class TransferPairs:
    texts: list[str]
    exemplars: list[str]
    references: list[str] | None


def read_pairs(path: Path, encoding: str = DEFAULT_ENCODING) -> TransferPairs:
    """The columns `text`, `syntax` and, if it is there, `reference`. Refuses a blank in any of them."""
    columns: dict[str, list[str]] = {}
    for row in read_rows(path, ["text", "syntax"], optional=["reference"], encoding=encoding):
        for name, value in row.values.items():
            if not value.strip():
                problem = f"`{name}` is blank. Fill it in, or remove the pair along with its output."
                raise broken_line(str(path), row.line, problem)
            columns.setdefault(name, []).append(value.strip())
    return TransferPairs(columns["text"], columns["syntax"], columns.get("reference"))


def read_outputs(path: Path, pairs: int, encoding: str = DEFAULT_ENCODING) -> list[str]:
    """One output a line, whatever it contains. Refuses a file without exactly one line for each pair."""
    outputs = [line.removesuffix("\n") for line in read_lines(path, encoding)]
    if len(outputs) != pairs:
        raise InputError(
            f"{path} has {len(outputs):,} lines, but there are {pairs:,} pairs. Give one line for "
            "each pair, in the same order and with no header. Leave a line empty where there is no output."
        )
    return outputs
