"""Which reader a file needs."""

from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

from polarized_vae.data.columns import KNOWN_NAMES
from polarized_vae.data.lines import (
    STANDARD_INPUT,
    BadLine,
    naming_file,
    read_pieces,
    source_name,
    whole_lines,
)
from polarized_vae.data.media import medium_of
from polarized_vae.data.readers.delimited import find_delimiter, read_delimited, read_head, split_head
from polarized_vae.data.readers.header import count, named_header, usual_width
from polarized_vae.data.readers.json_rows import OPENS_JSON, read_json
from polarized_vae.data.readers.vectors import read_npy
from polarized_vae.data.table import PATH, TEXT, Asked, Row, Table, column_key, empty_file
from polarized_vae.support.errors import InputError

_DELIMITED = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_JSON = {".jsonl", ".ndjson", ".json"}
_EXCEL = {".xlsx", ".xlsm"}
_UNREAD = {".xls", ".ods", ".numbers", ".npz", ".pkl", ".docx", ".pdf", ".zip", ".tar", ".bz2", ".xz", ".zst"}


def open_table(path: Path, asked: Asked) -> Table:
    """The file, or standard input if `path` is "-", as a stream of rows."""
    suffix = path.suffix.lower()
    book, _, sheet = path.name.partition("#") if suffix not in _EXCEL else (path.name, "", "")
    if Path(book).suffix.lower() in _EXCEL:
        from polarized_vae.data.readers.excel import read_excel

        table = read_excel(path.with_name(book), sheet, asked)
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
    if suffix in _JSON:
        return read_json(path, pieces, asked.encoding, by_lines=suffix != ".json")
    blanks, opening = next(((n, piece) for n, piece in enumerate(pieces) if piece.strip()), (0, ""))
    pieces = chain(repeat("\n", blanks), [opening] if opening else [], pieces)
    if suffix not in _DELIMITED and OPENS_JSON.match(opening):
        return read_json(path, pieces, asked.encoding, by_lines=False)
    lines = whole_lines(pieces, asked.encoding)
    first, head = read_head(lines, skipping=suffix in _DELIMITED)
    if not head:
        raise empty_file(name)
    if suffix in _DELIMITED:
        delimiter = find_delimiter(head, _DELIMITED[suffix], asked)
    elif not (delimiter := _unnamed_delimiter(head, asked, path == STANDARD_INPUT)):
        return _plain(name, chain(repeat("\n", first - 1), head, lines))
    return read_delimited(name, head, lines, first, delimiter, asked)


def _unnamed_delimiter(head: list[str], asked: Asked, is_piped: bool) -> str:
    """Without a table's suffix, lines stay whole unless they have tabs, as SNLI's do, or a plain header."""
    delimiter = find_delimiter(head, ",", asked)
    cells = split_head(head, delimiter)
    names = {*KNOWN_NAMES, asked.text_key} - {""}
    spaced = all(f"{delimiter} " in line for line in head if delimiter in line)
    if names & set(map(column_key, cells[0])) and (not spaced if len(cells[0]) > 1 else is_piped):
        return delimiter
    named = named_header(cells, asked) if delimiter == "\t" else None
    if (named is not None and count(cells[named]) > 1) or all(
        "\t" in own for own in map(str.strip, head) if own
    ):
        return "\t"
    if is_piped and not spaced and usual_width(cells)[0] > 1 and usual_width(cells)[1] == 1:
        if asked.header is None:
            raise InputError(
                f"Standard input has '{delimiter}' in every line. If it is a table, pass --header or "
                "--no-header. If it is a sentence a line, save it as a .txt file."
            )
        return delimiter
    return ""


def _plain(name: str, lines: Iterator[str]) -> Table:
    def row(number: int, line: str) -> Row:
        if isinstance(line, BadLine):
            return Row(number, {}, line.fault)
        return Row(number, {TEXT: text} if (text := line.strip()) else {})

    return Table(name, [TEXT], (row(number, line) for number, line in enumerate(lines, start=1)), plain=True)
