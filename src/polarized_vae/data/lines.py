"""A file, gzipped or not, as a stream of lines."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from polarized_vae.data.limits import MAX_LINE_LENGTH, TOO_LONG, packed_too_tightly, unpacked_limit
from polarized_vae.support.errors import InputError

DEFAULT_ENCODING = "utf-8-sig"
STANDARD_INPUT = Path("-")
_ENCODING_MEND = "Save the file as UTF-8, or name its encoding with --encoding, such as cp1252 or utf-16."
_UNDECODED = re.compile("[\ud800-\udfff]")
_NUL = "it holds a NUL character. Delete it or, if the file is UTF-16, say so with --encoding."


class BadLine(str):
    """A line that spoils its row. It keeps its place, and what of it was readable."""

    fault: str

    @classmethod
    def of(cls, text: str, fault: str) -> "BadLine":
        line = cls(text)
        line.fault = fault
        return line


def source_name(path: Path) -> str:
    return "Standard input" if path == STANDARD_INPUT else str(path)


def broken_line(name: str, line: int, fault: str) -> InputError:
    return InputError(f"{name}, line {line}: {fault}")


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """The lines of a file, with "\\n" for any kind of line end. Refuses the first that is bad."""
    for number, line in enumerate(whole_lines(read_pieces(path, encoding), encoding), start=1):
        if isinstance(line, BadLine):
            raise broken_line(source_name(path), number, line.fault)
        yield line


def whole_lines(pieces: Iterator[str], encoding: str) -> Iterator[str]:
    for line in pieces:
        if _is_cut(line):
            yield BadLine.of("…\n", f"{TOO_LONG} Put each example on its own line.")
            while _is_cut(next(pieces, "")):
                pass
        elif fault := encoding_fault(line, encoding):
            yield BadLine.of(_UNDECODED.sub("?", line), fault)
        else:
            yield line.removeprefix("\ufeff") or "\n"  # joined files have byte-order marks past line 1


def encoding_fault(text: str, encoding: str) -> str:
    if not text.isascii() and _UNDECODED.search(text):
        return f"not {encoding.removesuffix('-sig')} text. {_ENCODING_MEND}"
    return _NUL if "\0" in text else ""


def read_pieces(path: Path, encoding: str) -> Iterator[str]:
    """Lines, with those over the limit in several pieces, and with undecodable bytes as lone surrogates."""
    name = source_name(path)
    try:
        with naming_file(path), ExitStack() as stack:
            stream = _open(path, encoding, stack)
            for count, piece in enumerate(iter(lambda: stream.readline(MAX_LINE_LENGTH + 1), "")):
                if not count and (
                    piece.count("\0") > 1 or piece.startswith(("\udcff\udcfe", "\udcfe\udcff"))
                ):
                    raise UnicodeError  # UTF-16, or no text at all: not one line would be right
                yield piece
    except UnicodeError:
        raise InputError(f"{name} is not {encoding.removesuffix('-sig')} text. {_ENCODING_MEND}") from None
    except LookupError:
        raise InputError(f"Unknown encoding '{encoding}'. Give --encoding a name such as cp1252.") from None


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Turns a failure to open or unpack the file into an error that names it."""
    name = source_name(path)
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name the files in it.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is not a whole gzip file ({error}). Fetch or compress it again.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from None


def _is_cut(piece: str) -> bool:
    return len(piece) > MAX_LINE_LENGTH and not piece.endswith("\n")


def _open(path: Path, encoding: str, stack: ExitStack) -> TextIO:
    if path == STANDARD_INPUT:
        stream = io.TextIOWrapper(sys.stdin.buffer, encoding=encoding, errors="surrogateescape")
        stack.callback(stream.detach)  # or it would close standard input
        return stream
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as trial:  # bytes unpack far faster than rows are read
            if trial.seek(unpacked_limit(path) + 1) > unpacked_limit(path):
                raise packed_too_tightly(path)
        return stack.enter_context(gzip.open(path, "rt", encoding=encoding, errors="surrogateescape"))
    return stack.enter_context(path.open(encoding=encoding, errors="surrogateescape"))
