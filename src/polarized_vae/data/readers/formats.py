"""Which reader a file needs."""

from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

from polarized_vae.data.lines import (
    STANDARD_INPUT,
    BadLine,
    naming_file,
    read_pieces,
    source_name,
    whole_lines,
)
from polarized_vae.data.media import medium_of
from polarized_vae.data.readers.delimited import find_layout, is_table, read_delimited, read_head
from polarized_vae.data.readers.json_rows import OPENS_ARRAY, OPENS_OBJECT, read_json_array, read_json_lines
from polarized_vae.data.readers.vectors import read_npy
from polarized_vae.data.table import PATH, TEXT, Asked, Row, Table, empty_file
from polarized_vae.support.errors import InputError

_DELIMITED = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_JSON = {".jsonl", ".ndjson", ".json"}
_EXCEL = {".xlsx", ".xlsm"}
_UNREAD = {".xls", ".ods", ".numbers", ".npz", ".pkl", ".docx", ".pdf", ".zip", ".tar", ".bz2", ".xz", ".zst"}


def open_table(path: Path, asked: Asked) -> Table:
    """The file, or standard input if `path` is "-", as a stream of rows."""
    suffix = path.suffix.lower()
    if suffix in _EXCEL:
        from polarized_vae.data.readers.excel import read_excel

        table = read_excel(path, asked)
    elif suffix == ".parquet":
        from polarized_vae.data.readers.parquet import read_parquet

        table = read_parquet(path, asked)
    elif suffix == ".npy":
        table = read_npy(path)
    elif medium_of(path.name):
        with naming_file(path), path.open("rb"):
            table = Table(str(path), [PATH], iter([Row(1, {PATH: path.name})]), "row", array_column=PATH)
    else:
        table = _text_table(path, asked)
    table.folder = path.parent
    return table


def open_lines(path: Path, encoding: str) -> Table:
    """An example a line, with no look at the lines ahead, so that a person can type them."""
    return _plain(source_name(path), whole_lines(read_pieces(path, encoding), encoding))


def _text_table(path: Path, asked: Asked) -> Table:
    name = source_name(path)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _UNREAD | _EXCEL or medium_of(suffix):
        kind = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else suffix
        raise InputError(f"{name} is a {kind} file. Save or unpack it as CSV, .xlsx, Parquet, JSON or text.")
    pieces = read_pieces(path, asked.encoding)
    blanks, opening = next(((n, piece) for n, piece in enumerate(pieces) if piece.strip()), (0, ""))
    pieces = chain(repeat("\n", blanks), [opening] if opening else [], pieces)
    if suffix not in _DELIMITED and OPENS_ARRAY.match(opening):
        return read_json_array(name, pieces, asked.encoding)
    lines = whole_lines(pieces, asked.encoding)
    if suffix in _JSON or (suffix not in _DELIMITED and OPENS_OBJECT.match(opening)):
        return read_json_lines(name, lines)

    first, head = read_head(lines, skipping=suffix in _DELIMITED)
    if not head:
        raise empty_file(name)
    layout = find_layout(head, _DELIMITED.get(suffix, ","), asked)
    # SNLI and spreadsheets both call a table .txt, and standard input has no name to go by.
    lone_header = path == STANDARD_INPUT and head[0].strip().lower() in (TEXT, PATH, asked.text_key)
    if suffix in _DELIMITED or lone_header or is_table(head, layout):
        return read_delimited(name, head, lines, first, layout)
    return _plain(name, chain(repeat("\n", first - 1), head, lines))


def _plain(name: str, lines: Iterator[str]) -> Table:
    def row(number: int, line: str) -> Row:
        if isinstance(line, BadLine):
            return Row(number, {}, line.fault)
        return Row(number, {TEXT: text} if (text := line.strip()) else {})

    return Table(name, [TEXT], (row(number, line) for number, line in enumerate(lines, start=1)), plain=True)
