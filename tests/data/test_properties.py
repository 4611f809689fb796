import contextlib
import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.data import corpus_from, number, read_rows
from polarized_vae.data.numbers import with_decimal_points
from polarized_vae.support.errors import InputError

PIECES = [*"ab ,;|\t\"'\n\\{}[]:=é汉\u2028", "NA", "null", "007", "text", '""']
CELLS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).map(str.strip).filter(bool)
ROWS = st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8, unique_by=lambda row: row[0])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def rows_of(path):
    corpus = corpus_from(path)
    return list(zip(corpus.examples, corpus.columns["mood"], strict=True))


@given(ROWS, st.sampled_from(",;|"), st.sampled_from(["\n", "\r\n"]), st.booleans(), st.booleans())
def test_what_a_csv_writer_wrote_comes_back(folder, rows, delimiter, line_end, quote_all, has_title):
    content = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    writer = csv.writer(content, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerows([*[["Lunch"], []] * has_title, ["TEXT", "Mood"], *rows])
    (folder / "a.csv").write_bytes(content.getvalue().encode("utf-8-sig"))
    assert rows_of(folder / "a.csv") == rows


@given(ROWS, st.sampled_from([None, 1, "lines"]), st.booleans())
def test_what_a_json_writer_wrote_comes_back(folder, rows, indent, escaped):
    records = [{"text": text, "mood": mood} for text, mood in rows]
    if indent == "lines":
        content = "\n".join(json.dumps(record, ensure_ascii=escaped) for record in records)
    else:
        content = json.dumps(records, indent=indent, ensure_ascii=escaped)
    (folder / "a.json").write_text(content, "utf-8")
    assert rows_of(folder / "a.json") == rows


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".json"])
@given(
    st.lists(st.sampled_from([*map(str.encode, PIECES), b"\xff", b"\0", b"\r", b"4,5", b"path"]), max_size=40)
)
def test_any_bytes_are_read_or_refused_and_never_crash(folder, suffix, pieces):
    (path := folder / f"b{suffix}").write_bytes(b"".join(pieces))
    with contextlib.suppress(InputError):
        assert all(example.encode() for example in corpus_from(path).examples)
    with contextlib.suppress(InputError):
        lines = [row.line for row in read_rows(path, ["text"], keep_broken=True)]
        assert lines == sorted(set(lines))


@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]), st.booleans())
def test_a_number_reads_the_same_in_any_locale(cents, marks, grouped):
    written = format(cents / 100, ",.2f" if grouped else ".2f").translate(str.maketrans(",.", marks))
    assert number(written) == cents / 100


@pytest.mark.parametrize("cell", ["1,234", "nan", "inf", "1e999", "1_0", "4,5,6", "", "5 stars"])
def test_what_is_not_surely_one_number_is_refused(cell):
    with pytest.raises(InputError):
        number(cell)


def test_a_column_settles_what_its_commas_mean():
    assert with_decimal_points(["1,234", "0,5", None]) == ["1.234", "0.5", None]
    assert with_decimal_points(["1,234", "0.5"]) == ["1234", "0.5"]
    assert with_decimal_points(["1,234", "a"]) == ["1,234", "a"]
