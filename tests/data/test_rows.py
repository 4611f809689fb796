import io
import sys

import pytest

from polarized_vae.data import read_rows
from polarized_vae.support.errors import InputError


@pytest.mark.parametrize(
    ("name", "content", "first_line"),
    [
        ("a.tsv", 'Text\tSyntax\tid\n"a\tb\t1\n\nc\t\t2\n', 2),
        ("a.jsonl", '{"text": "\\"a", "syntax": "b", "id": 1}\n\n{"text": "c"}\n', 1),
    ],
)
def test_rows_hold_the_asked_columns_and_blank_rows_are_kept(tmp_path, name, content, first_line):
    (tmp_path / name).write_text(content)
    rows = list(read_rows(tmp_path / name, ["text"], optional=["SYNTAX", "semantics"]))
    assert [row.line - first_line for row in rows] == [0, 1, 2]
    assert [row.values for row in rows] == [
        {"text": '"a', "SYNTAX": "b"},
        {"text": "", "SYNTAX": ""},
        {"text": "c", "SYNTAX": ""},
    ]


def test_standard_input_is_a_sentence_a_line_and_stays_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\ufeffa,b\r\n\r\nZoë".encode())))
    assert [row.values["text"] for row in read_rows(None, ["text"])] == ["a,b", "", "Zoë"]
    assert not sys.stdin.closed


def test_rows_arrive_before_the_rest_of_the_file_is_read(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"fine\n" * 100_000 + b"\xff")
    rows = read_rows(tmp_path / "a.txt", ["text"])
    assert next(rows).values == {"text": "fine"}
    with pytest.raises(InputError, match="--encoding"):
        list(rows)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,style\na,b\n", "no column 'syntax'.*'text', 'style'"),
        ("a.txt", "a\n", "no column 'syntax'.*a sentence a line"),
        ("a.csv", "text,syntax\n", "is empty"),
    ],
)
def test_a_missing_column_or_no_rows_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        list(read_rows(tmp_path / name, ["text", "syntax"]))


def test_a_to_column_is_read_if_asked_for_and_otherwise_refused(tmp_path):
    (tmp_path / "a.csv").write_text("Review,To: Mood\nThe soup was cold.,glad\n")
    [row] = read_rows(tmp_path / "a.csv", ["text"], optional=["to:mood"])
    assert row.values == {"text": "The soup was cold.", "to:mood": "glad"}
    with pytest.raises(InputError, match=r"'to:mood'.*one of: to:tone"):
        list(read_rows(tmp_path / "a.csv", ["text"], optional=["to:tone"]))


def test_a_to_key_that_first_comes_late_is_not_ignored(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n' * 300 + '{"text": "b", "to:mood": "glad"}')
    with pytest.raises(InputError, match=r"line 301.*'to:mood'"):
        list(read_rows(tmp_path / "a.jsonl", ["text"], optional=["to:mood"]))


def test_paths_and_exemplars_count_from_the_tables_folder_and_values_stay(tmp_path):
    (tmp_path / "a.csv").write_text("path,voice,to:digit\nx/../a.wav,b.wav,7\n")
    [row] = read_rows(tmp_path / "a.csv", ["text"], optional=["voice", "to:digit"], paths=True)
    assert row.values == {"text": str(tmp_path / "a.wav"), "voice": str(tmp_path / "b.wav"), "to:digit": "7"}
    with pytest.raises(InputError, match="text is needed"):
        list(read_rows(tmp_path / "a.csv", ["text"]))


def test_the_fixed_transfer_pairs_are_read_as_typed(corpora):
    path = corpora / "snli" / "transfer_dev.tsv"
    rows = ["\t".join(row.values.values()) for row in read_rows(path, ["text", "syntax"])]
    assert rows == path.read_text().splitlines()[1:]
