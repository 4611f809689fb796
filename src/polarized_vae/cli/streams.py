"""Where commands get their text, and how they print."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import length_hint
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from polarized_vae.cli.options import UTF8
from polarized_vae.support.errors import ExampleError, InputError, require_unicode
from polarized_vae.support.progress import console, silenced, tracked
from polarized_vae.support.streaming import (
    CHUNK,
    QUICK_CHARACTERS,
    SEARCH_CHARACTERS,
    despite_faults,
    sized_chunks,
)

if TYPE_CHECKING:
    from polarized_vae import PolarizedVAE
    from polarized_vae.data import Row
    from polarized_vae.jobs.records import Records

Out = TypeVar("Out")

_BOTH = "Text is given both as an argument and with --input. Give one of them."


class SomeRowsFailed(InputError):
    """Raised after the last row, when all the good ones are answered."""


@dataclass(frozen=True)
class _FileRows:
    """A file's rows, which are counted only if the progress is shown."""

    read: Callable[[], Iterator["Row"]]

    def __iter__(self) -> Iterator["Row"]:
        return self.read()

    def __length_hint__(self) -> int:
        with silenced(), suppress(InputError):  # the reading itself reports it, in its place
            return sum(1 for _ in self)
        return 0


def input_rows(
    arguments: list[str] | None,
    path: Path | None,
    encoding: str = UTF8,
    optional: Sequence[str] = (),
    text_column: str | None = None,
    paths: bool = False,
    header: bool | None = None,
) -> Iterable["Row"]:
    """All rows, including broken ones: from the arguments, else the file, else standard input."""
    from polarized_vae.data import Row, read_rows

    if arguments and path:
        raise InputError(_BOTH)
    if arguments:
        for index, text in enumerate(arguments):
            require_unicode(text, index)
        return [Row(number, {"text": text}) for number, text in enumerate(arguments, 1)]
    read = partial(
        read_rows,
        path,
        ["text"],
        optional=optional,
        text_column=text_column,
        paths=paths,
        keep_broken=True,
        encoding=encoding,
        header=header,
    )
    return _FileRows(read) if path and os.path.isfile(path) and str(path) != "-" else read()  # noqa: PTH113 (never raises)


def input_records(
    arguments: list[str] | None,
    path: Path | None,
    encoding: str,
    text_column: str | None,
    header: bool | None,
    paths: bool = False,
) -> "Records":
    """As `input_rows`, with every column, for a job that writes a table."""
    from polarized_vae.data.table import Asked
    from polarized_vae.jobs.records import Records

    if arguments and path:
        raise InputError(_BOTH)
    return Records(arguments or path, Asked(text_column, encoding, header=header), paths)


def chunk_characters(model: "PolarizedVAE") -> int:
    """How much text the model rewrites in a few seconds."""
    from polarized_vae.model.media import medium_type

    return SEARCH_CHARACTERS if medium_type(model.config).RANKS else QUICK_CHARACTERS


def typed_live(arguments: list[str] | None, path: Path | None) -> bool:
    return not arguments and not path and sys.stdin.isatty()


def answer_rows(
    work: Callable[[list["Row"]], Iterable[Out]],
    rows: Iterable["Row"],
    live: bool = False,
    as_json: bool = False,
    characters: int = QUICK_CHARACTERS,
) -> Iterator[Out]:
    """The results of `work` for the good rows, one at a time if a person is typing them.

    A bad row is reported, and a line is printed in its place, so the caller prints each result as it comes.
    After the last row, an `InputError` counts the bad ones.
    """

    def answers() -> Iterator[tuple["Row", Out | InputError]]:
        chunks = sized_chunks(
            rows, lambda row: len(row.values.get("text", "")), characters, 1 if live else CHUNK
        )
        with tracked("Working", lambda: length_hint(rows), printing=True) as advance:
            for chunk in chunks:
                results = iter(despite_faults(work, [row for row in chunk if not row.fault]))
                for row in chunk:
                    result = InputError(f"Line {row.line}: {row.fault}") if row.fault else next(results)
                    if isinstance(result, ExampleError):
                        result = InputError(f"Line {row.line} {result.fault}")
                    yield row, result
                sys.stdout.flush()
                if not live:
                    advance(len(chunk))

    count, bad, first_bad = 0, 0, 0
    for row, result in answers():
        count += 1
        if not isinstance(result, InputError):
            yield result
            continue
        if isinstance(rows, list) and len(rows) == 1:  # one argument is no batch
            raise result
        bad, first_bad = bad + 1, first_bad or row.line
        console.print(f"Error: {result}", style="red")
        print(json.dumps({"error": str(result), "line": row.line}) if as_json else "")
    if bad:
        raise SomeRowsFailed(
            f"{bad:,} of {count:,} inputs could not be done, the first on line {first_bad}. "
            "Each keeps its place in the output."
        )


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_result(result: dict[str, Any], as_json: bool) -> None:
    """Candidates stand between tabs, so that a file has a line for each input. A terminal lists them."""
    if as_json:
        print_json(result)
        return
    texts = [candidate["text"] for candidate in result.get("candidates", ())] or [result["output"]]
    print("\n".join([*texts, ""]) if len(texts) > 1 and sys.stdout.isatty() else "\t".join(texts))
