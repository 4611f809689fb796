"""The records of a JSON document: an array of them, or an object that holds a table."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import ijson

from polarized_vae.data.columns import is_text_name
from polarized_vae.data.lines import broken_line, encoding_fault
from polarized_vae.data.numbers import Numeral
from polarized_vae.data.table import TEXT, column_key
from polarized_vae.support.errors import InputError

# Numbers stay as typed. NaN is a blank, and Infinity a word, so that it is refused where a number is needed.
DECODER = json.JSONDecoder(
    parse_int=Numeral.of, parse_float=Numeral.of, parse_constant=lambda word: None if word == "NaN" else word
)
ROW_FORM = 'Each row must be one whole object, such as {"text": "A dog runs."}.'
_STREAMING = ijson.get_backend("python")  # the C backends turn half of a surrogate pair into "?"


def array_records(name: str, pieces: Iterator[str], again: Iterator[str], encoding: str) -> Iterator[Any]:
    """Streams the items. `again` is the same text, and is read only if it is not strict JSON."""
    records, done = ijson.sendable_list(), 0
    parser = _STREAMING.items_coro(records, "item")
    try:
        for piece in pieces:
            parser.send(piece.encode())
            yield from records
            done += len(records)
            records.clear()
        parser.close()
    except InputError:
        raise
    except (ijson.JSONError, ValueError):
        # Unlike ijson, `json` reads the NaN that Python writes for a blank, and gives an error's line.
        yield from _document(name, again, encoding)[done:]
    finally:
        with suppress(ijson.JSONError):  # a parser that is dropped halfway would print a traceback
            parser.close()


def document_records(name: str, pieces: Iterator[str], encoding: str) -> list[Any]:
    """The rows of an object round one array, or of what pandas' `to_json` writes. Any other is one row."""
    document = _document(name, pieces, encoding)
    if not isinstance(document, dict):
        return [document]
    named = [value for key, value in document.items() if is_text_name(column_key(key))]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    tables = [key for key, value in lists.items() if any(isinstance(item, dict) for item in value)]
    if any(isinstance(value, str) for value in named) and (TEXT in document or not tables):
        return [document]
    if len(tables) > 1:
        raise InputError(f"{name} holds several tables: {', '.join(tables[:9])}. Save each in its own file.")
    if tables:
        return lists[tables[0]]
    try:
        if {"columns", "data"} <= lists.keys():
            return [dict(zip(map(str, lists["columns"]), row, strict=True)) for row in lists["data"]]
        if lists and (named or "data" in lists or len(lists) == len(document)):  # else a row and its labels
            return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    except (ValueError, TypeError):
        raise InputError(f"{name}: its columns differ in length. Give each a value for every row.") from None
    if not all(isinstance(value, dict) for value in document.values()):
        return [document]
    inner = dict.fromkeys(chain.from_iterable(document.values()))
    if not named and (all(map(str.isdigit, document)) or any(map(is_text_name, map(column_key, inner)))):
        return list(document.values())
    return [{key: column.get(index) for key, column in document.items()} for index in inner]


def syntax_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at character {error.colno}). {ROW_FORM}"
    return f"nested too deeply. {ROW_FORM}"


def _document(name: str, pieces: Iterator[str], encoding: str) -> Any:
    text = "".join(pieces)
    if fault := encoding_fault(text, encoding):
        raise InputError(f"{name}: {fault}")
    try:
        return DECODER.decode(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise broken_line(name, getattr(error, "lineno", 1), syntax_fault(error)) from None
