"""Where commands get their text, and how they print."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from polarized_vae.cli.options import UTF8
from polarized_vae.errors import ExampleError, InputError, require_unicode
from polarized_vae.streaming import CHUNK, in_chunks

if TYPE_CHECKING:
    from polarized_vae.data import Row

Out = TypeVar("Out")


def input_rows(
    arguments: list[str] | None, path: Path | None, encoding: str = UTF8, optional: Sequence[str] = ()
) -> Iterator["Row"]:
    """Rows with a `text`, from the arguments, else from the file, else from standard input."""
    from polarized_vae.data import Row, read_rows

    if arguments and path:
        raise InputError("Text is given both as an argument and with --input. Give one of them.")
    if arguments:
        for index, text in enumerate(arguments):
            require_unicode(text, index)
        return (Row(number, {"text": text}) for number, text in enumerate(arguments, 1))
    return read_rows(path, ["text"], optional=optional, encoding=encoding)


def input_texts(arguments: list[str] | None, path: Path | None, encoding: str = UTF8) -> Iterator[str]:
    return (row.values["text"] for row in input_rows(arguments, path, encoding))


def typed_live(arguments: list[str] | None, path: Path | None) -> bool:
    return not arguments and not path and sys.stdin.isatty()


def answer_rows(
    work: Callable[[list["Row"]], Iterable[Out]], rows: Iterable["Row"], live: bool = False
) -> Iterator[Out]:
    """Streams `rows` through `work`, one at a time if a person is typing them. A fault names its line."""

    def naming_lines(chunk: list["Row"]) -> Iterable[Out]:
        try:
            return work(chunk)
        except ExampleError as error:
            raise InputError(f"Line {chunk[error.index].line} {error.fault}") from None

    return in_chunks(naming_lines, rows, 1 if live else CHUNK)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_result(result: dict[str, Any], as_json: bool) -> None:
    """Candidates stand between tabs, so that a file has a line for each input. A terminal lists them."""
    if as_json:
        print_json(result)
        return
    texts = [candidate["text"] for candidate in result.get("candidates", ())] or [result["output"]]
    print("\n".join([*texts, ""]) if len(texts) > 1 and sys.stdout.isatty() else "\t".join(texts))
