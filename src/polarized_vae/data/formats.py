"""Which reader a file needs."""

from collections.abc import Collection
from itertools import chain, islice
from pathlib import Path

from polarized_vae.data.delimited import HEADER_SEARCH, names_a_column, read_delimited
from polarized_vae.data.json_lines import read_json_lines
from polarized_vae.data.lines import read_lines, source_name
from polarized_vae.data.table import TEXT, Row, Table
from polarized_vae.errors import InputError

_DELIMITERS = {".csv": ",;\t|", ".tsv": "\t,;|", ".tab": "\t,;|"}  # the likeliest first
_JSON_LINES = {".jsonl", ".ndjson", ".json"}
_NOT_TEXT = {".xlsx", ".xls", ".ods", ".parquet", ".npy", ".docx", ".pdf", ".zip", ".tar", ".bz2", ".xz"}


def open_table(path: Path | None, expected: Collection[str], encoding: str) -> Table:
    """The file as a stream of rows. Its header is recognised by any of the `expected` column names."""
    name = source_name(path)
    lines = read_lines(path, encoding)
    if path is not None:
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if suffix in _NOT_TEXT:
            raise InputError(f"{name} is a {suffix} file. Save or unpack it as CSV, TSV, JSON Lines or text.")
        if suffix in _JSON_LINES:
            return read_json_lines(name, lines)
        if suffix in _DELIMITERS:
            return read_delimited(name, lines, _DELIMITERS[suffix], expected)
        # SNLI and spreadsheets both call a tab-separated table .txt.
        head = list(islice(lines, HEADER_SEARCH))
        lines = chain(head, lines)
        if any("\t" in line.strip() and names_a_column(line, "\t", expected) for line in head):
            return read_delimited(name, lines, "\t", expected)
    texts = enumerate(map(str.strip, lines), start=1)
    return Table(name, [TEXT], (Row(line, {TEXT: text} if text else {}) for line, text in texts), plain=True)
