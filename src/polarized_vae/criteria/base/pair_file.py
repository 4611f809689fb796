"""A file of pairs: two columns that name examples of the corpus, and perhaps a label."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from polarized_vae.data import Corpus, Pairs
from polarized_vae.data.columns import PAIR_COLUMNS
from polarized_vae.data.labels import is_missing
from polarized_vae.data.media import resolved
from polarized_vae.data.readers.formats import open_table
from polarized_vae.data.readers.header import HeaderInDoubt
from polarized_vae.data.table import Asked, empty_file, header_keys
from polarized_vae.data.totals import rows_of
from polarized_vae.data.verdicts import LABEL_COLUMNS
from polarized_vae.support.errors import InputError, MissingSource


def read_pair_file(path: Path, corpus: Corpus) -> tuple[Pairs, list[str]]:
    """The pairs that lie within the corpus, and from each other pair an example that the corpus lacks."""
    if not path.is_file():
        raise MissingSource(f"There is no file of pairs at {path}. Check the path after 'pairs:'.")
    columns, in_doubt = _columns(path.absolute(), path.stat().st_mtime_ns)
    find = _finder(corpus, path.parent)
    ends = _example_columns(columns, find)
    if in_doubt and all(find(columns[name][0]) is None for name in ends):  # it names no example: a header
        names = header_keys(str(path), [cells[0] or name for name, cells in columns.items()])
        columns = dict(zip(names, (cells[1:] for cells in columns.values()), strict=True))
        ends = _example_columns(columns, find)
    later = list(columns)[list(columns).index(ends[1]) + 1 :]
    label = next((name for name in LABEL_COLUMNS if name in columns), later[0] if len(later) == 1 else "")
    said = ["-" if is_missing(cell) else cell for cell in columns.get(label, [""] * len(columns[ends[0]]))]

    left, right, kept, unknown = [], [], [], []
    for row, (first, second) in enumerate(zip(*(columns[name] for name in ends), strict=True)):
        ours, theirs = find(first), find(second)
        if ours is None or theirs is None:
            unknown.append(first if ours is None else second)
        else:
            left.append(ours)
            right.append(theirs)
            kept.append(row)
    # A blank among labels is no label, even if the labelled pairs all lie outside this corpus.
    blank = "-" if any(said) else ""
    others = {
        name: [None if is_missing(cells[row]) else cells[row] or None for row in kept]
        for name, cells in columns.items()
        if name not in ends
    }
    return Pairs.of(left, right, [said[row].lower() or blank for row in kept], others), unknown


@lru_cache(maxsize=2)
def _columns(path: Path, changed: int) -> tuple[dict[str, list[str]], bool]:
    """The cells, and whether the first may be a header. Read once, though a run mines two splits."""
    try:
        table, in_doubt = open_table(path, Asked()), False
    except HeaderInDoubt:
        table, in_doubt = open_table(path, Asked(header=False)), True
    if len(table.columns) < 2:
        raise InputError(f"{path} has one column. Give two examples in each row, as a .csv or .tsv file.")
    rows = []
    for row in rows_of(table, table.columns[0]):
        if row.fault:
            raise table.broken(row.line, row.fault)
        if row.values:
            rows.append(row.values)
    columns = {name: [row.get(name, "") for row in rows] for name in table.columns}
    if not rows and any(names[0] in columns for names in PAIR_COLUMNS):
        raise empty_file(table.name)
    return columns, in_doubt


def _finder(corpus: Corpus, folder: Path) -> Callable[[str], int | None]:
    """A text is found as typed, or else whatever its case, spacing, typography and final stop."""
    exact = {example: index for index, example in enumerate(corpus.examples)}
    if corpus.medium != "text":
        return lambda name: exact.get(resolved(name, folder))

    def loosely(text: str) -> str:
        return corpus.plain_form(text.strip('"'))  # a TSV file keeps the quotation marks round a field

    loose = {loosely(example): index for example, index in reversed(exact.items())}
    return lambda text: exact[text] if text in exact else loose.get(loosely(text))


def _example_columns(columns: dict[str, list[str]], find: Callable[[str], int | None]) -> tuple[str, str]:
    """Those with the usual names, or else the two that name most examples."""
    for names in PAIR_COLUMNS:
        if all(name in columns for name in names):
            return names
    hits = {name: sum(find(cell) is not None for cell in cells) for name, cells in columns.items()}
    best = sorted(columns, key=hits.__getitem__, reverse=True)[:2]
    first, second = (name for name in columns if name in best)
    return first, second
