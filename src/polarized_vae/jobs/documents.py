"""Plain text or Markdown, rewritten sentence by sentence. Every other byte stays as it is."""

import codecs
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from polarized_vae.augmentation.variants import candidates_in
from polarized_vae.candidate import Candidate, unchanged_summary
from polarized_vae.data.lines import DEFAULT_ENCODING, STANDARD_INPUT, naming_file, source_name
from polarized_vae.jobs.journal import Destination, Journal, journal_of
from polarized_vae.jobs.rewriting import Rewriting
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import tracked
from polarized_vae.support.streaming import SEARCH_CHARACTERS, sized_chunks
from polarized_vae.text.passages import Passage
from polarized_vae.text.spans import Protected

logger = logging.getLogger(__name__)

# A byte-order mark and front matter, which Markdown's own rules would read as prose.
_PREAMBLE = re.compile(r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?=[^\n]*[:=\#]).*?\n\1[ \t]*(?:\r?\n|\Z))?", re.S)
_LINE_END = re.compile(r"\r\n?|\n")
_TABLES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx")
_OTHERS = (".docx", ".doc", ".odt", ".pdf", ".rtf", ".gz", ".zip")


class Change(NamedTuple):
    line: int  # from 1
    old: str
    new: str


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    encoding: str  # one that gives the file's bytes back, byte-order mark and all

    @classmethod
    def read(cls, path: Path, encoding: str = DEFAULT_ENCODING) -> Self:
        name = source_name(path)
        if path.suffix.lower() in _TABLES:
            raise InputError(f"{name} is a table. Use `pvae paraphrase --input` or `pvae augment`.")
        if path.suffix.lower() in _OTHERS:
            raise InputError(f"{name} is a {path.suffix} file. Save it as plain text or Markdown.")
        with naming_file(path):
            content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        try:
            exact = _exact_encoding(encoding, content)
            if "\0" in (text := content.decode(exact)):
                raise UnicodeError
        except UnicodeError:
            raise InputError(
                f"{name} is not {encoding.removesuffix('-sig')} text. Save it as UTF-8, or name its "
                "encoding with --encoding, such as cp1252 or utf-16."
            ) from None
        except LookupError:
            raise InputError(
                f"Unknown encoding '{encoding}'. Give --encoding a name such as cp1252."
            ) from None
        return cls(path.name, text, exact)


def rewrite_document(
    model: PolarizedVAE,
    document: Document,
    how: Rewriting,
    out: Destination | BinaryIO | None,
    on_change: Callable[[Change], None] | None = None,
) -> None:
    """Writes each part as soon as it is done. One warning counts the sentences that stay as they were."""
    how.candidates(model, [], 1)  # refuses a bad request before anything is written
    text, start = document.text, _PREAMBLE.match(document.text).end()  # type: ignore[union-attr]
    body = Passage.of(text[start:])
    sentences = [
        (start + first, start + last, own)
        for (first, last), own in zip(body.places, body.sentences, strict=True)
    ]
    reasons, position, line, journal = Counter[str](), 0, 1, Journal()
    with ExitStack() as stack:
        printing = on_change is not None or not isinstance(out, Destination)
        if isinstance(out, Destination):
            settings = {"command": "rewrite", "input": document.name, "model": model.fingerprint}
            journal = stack.enter_context(journal_of(out, settings | how._asdict()))
            out = stack.enter_context(out.path.open("wb"))
        advance = stack.enter_context(tracked("Rewriting", lambda: len(sentences), printing))
        for chunk in sized_chunks(sentences, lambda own: len(own[2]), SEARCH_CHARACTERS):
            answers = journal.answers(
                lambda texts: how.candidates(model, texts, 1), [own[2] for own in chunk]
            )
            for (first, last, old), answer in zip(chunk, answers, strict=True):
                before, typed = text[position:first], text[first:last]
                line += len(_LINE_END.findall(before))
                found = candidates_in(answer, old)
                reason = _reason_to_leave(old, found, document.encoding)
                new = typed if reason else Passage(typed, [(0, len(typed))]).rewritten([found[0].text])
                if new == typed:
                    reasons[reason or "Its rewrite cannot be wrapped into as many lines."] += 1
                elif on_change:
                    on_change(Change(line, old, found[0].text))
                _write(out, (before + new).encode(document.encoding))
                position, line = last, line + len(_LINE_END.findall(typed))
            advance(len(chunk), journal.replayed)
        _write(out, text[position:].encode(document.encoding))
    if reasons:
        logger.warning("%s", unchanged_summary(reasons, len(sentences)))
    elif not sentences:
        logger.warning("The document has no sentences outside headings, code and tables, so it is unchanged.")


def _reason_to_leave(sentence: str, found: list[Candidate], encoding: str) -> str | None:
    """Not every model protects links, and none knows where its sentence will stand."""
    if not found or found[0].reason or found[0].text == sentence:
        return (found and found[0].reason) or "The model found no rewrite."
    text = found[0].text
    if Protected(sentence).restore(text) != text:
        return "Its rewrite changed a link, a number or a mark."
    if [start for start, _ in Passage.of(text).places[:1]] != [0]:
        return "Its rewrite would be read as a list, a heading or other Markdown."
    try:
        text.encode(encoding)
    except UnicodeError:
        return f"Its rewrite has a character that {encoding} lacks."
    return None


def _write(file: BinaryIO | None, content: bytes) -> None:
    if file:
        file.write(content)
        file.flush()


def _exact_encoding(encoding: str, content: bytes) -> str:
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if content.startswith("\ufeff".encode(f"{name}-be")) else f"{name}-le"
    return name
