"""What a system is scored or rated on: a table of inputs, and its outputs, a line for each row."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from polarized_vae.data.lines import DEFAULT_ENCODING, broken_line, read_lines
from polarized_vae.data.rows import read_rows
from polarized_vae.data.table import empty_file
from polarized_vae.support.errors import InputError


def composed(text: str) -> str:
    """In the one Unicode form in which outputs, inputs and references are compared."""
    return unicodedata.normalize("NFC", text)


def read_inputs(path: Path, filled: Sequence[str], encoding: str) -> dict[str, list[str]]:
    """The columns `text`, `syntax` and, if it is there, `reference`. Refuses a blank in those `filled`."""
    rows = list(read_rows(path, ["text", "syntax"], optional=["reference"], encoding=encoding))
    while rows and not any(rows[-1].values.values()):
        rows.pop()
    if not rows:
        raise empty_file(str(path))
    for row in rows:
        if blank := [name for name in filled if row.values.get(name) == ""]:
            problem = f"`{blank[0]}` is blank. Fill it in, or remove the pair along with its output."
            raise broken_line(str(path), row.line, problem)
    return {name: [composed(row.values[name]) for row in rows] for name in rows[0].values}


def read_outputs(path: Path, pairs: int, encoding: str = DEFAULT_ENCODING) -> list[str]:
    """One output a line. Refuses a file without one line for each pair, apart from blank ones at its end."""
    outputs = [line.strip(" \t\n") for line in read_lines(path, encoding)]
    if len(outputs) < pairs or any(outputs[pairs:]):
        raise InputError(
            f"{path} has {len(outputs):,} lines, but there are {pairs:,} pairs. Give one line for "
            "each pair, in the same order and with no header. Leave a line empty where there is no output."
        )
    return outputs[:pairs]
