"""A file, gzipped or not, as a stream of lines."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

from polarized_vae.errors import InputError

DEFAULT_ENCODING = "utf-8-sig"
MAX_LINE_LENGTH = 100_000  # characters


def source_name(path: Path | None) -> str:
    return "Standard input" if path is None else str(path)


def broken_line(name: str, line: int, problem: str) -> InputError:
    return InputError(f"{name}, line {line}: {problem}")


def read_lines(path: Path | None, encoding: str) -> Iterator[str]:
    """The lines of a file, or of standard input if `path` is None, with "\\n" for any kind of line end."""
    name = source_name(path)
    try:
        with ExitStack() as stack:
            stream = _open(path, encoding, stack)
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_LENGTH + 1), ""), start=1):
                if "\0" in line:
                    mend = "Delete it or, if the file is UTF-16, say so with --encoding."
                    raise broken_line(name, number, f"it holds a NUL character. {mend}")
                if len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
                    limit = (
                        f"over the limit of {MAX_LINE_LENGTH:,} characters. Put each example on its own line."
                    )
                    raise broken_line(name, number, limit)
                yield line.removeprefix("\ufeff")  # joined files have byte-order marks past line 1
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding.removesuffix('-sig')} text. Save it as UTF-8, or name its encoding "
            "with --encoding, such as cp1252 or utf-16."
        ) from None
    except LookupError:
        raise InputError(f"Unknown encoding '{encoding}'. Give --encoding a name such as cp1252.") from None
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Name the files in it.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is not a whole gzip file ({error}). Fetch or compress it again.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None


def _open(path: Path | None, encoding: str, stack: ExitStack) -> TextIO:
    if path is None:
        stream = io.TextIOWrapper(sys.stdin.buffer, encoding=encoding)
        stack.callback(stream.detach)  # or it would close standard input
        return stream
    if path.suffix.lower() == ".gz":
        return stack.enter_context(gzip.open(path, "rt", encoding=encoding))
    return stack.enter_context(path.open(encoding=encoding))
