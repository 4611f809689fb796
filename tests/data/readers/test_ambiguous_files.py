"""Files that have two readings give the right one, or are refused with what settles it."""

import io
import json
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from polarized_vae.data import corpus_from, number, read_rows
from polarized_vae.data.labels import labels_in
from polarized_vae.support.errors import InputError

PRICES = ["The house cost $250,000.", "The car cost $30,000.", "The boat cost $12,500."]
REQUESTS = "book a flight,travel\nplay some jazz music,music\nwake me at six,alarm\n"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, "utf-8")
        return tmp_path / name

    return write


def workbook(path, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for area in merge or ():
        sheet.merge_cells(area)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["a.txt", "a.en", "prices"])
def test_without_a_tables_suffix_lines_with_commas_stay_whole(write, name):
    assert corpus_from(write(name, "\n".join(PRICES))).examples == PRICES


def test_piped_lines_that_all_have_a_comma_are_not_split_unasked(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(PRICES).encode())))
    with pytest.raises(InputError, match=r"',' in every line.*--no-header.*\.txt"):
        corpus_from("-")


@pytest.mark.parametrize(
    "first", ["book a flight,travel", "send a message,sms", "tell my sister,text", "hello,greeting"]
)
def test_a_first_row_that_nothing_marks_is_refused_and_the_flag_settles_it(write, first):
    path = write("a.csv", f"{first}\nplay some jazz music,music\nwake me at six,alarm\n")
    with pytest.raises(InputError, match=r"a\.csv.*--header.*--no-header"):
        corpus_from(path)
    rows = list(read_rows(path, ["text"], text_column="column1", header=False))
    assert [row.line for row in rows] == [1, 2, 3] and rows[0].values == {"text": first.partition(",")[0]}
    assert len(corpus_from(path, header=True, text_column=first.partition(",")[0])) == 2


@pytest.mark.parametrize(
    "content",
    [REQUESTS + "find a hotel,travel\n", "book a flight,1\nplay some jazz,2\nwake me up,3\nhi you,4\n"],
)
def test_a_recurring_label_or_a_number_marks_the_first_row_as_data(write, content):
    examples = corpus_from(write("a.csv", content)).examples
    assert (examples[0], len(examples)) == ("book a flight", 4)


def test_a_word_among_numbers_does_not_turn_a_sentences_row_into_the_header(write):
    with pytest.raises(InputError, match="--no-header"):
        corpus_from(write("a.csv", "book a flight,unknown\nplay some jazz,2\nwake me up,3\n"))


def test_a_title_that_looks_like_the_header_is_refused(write):
    with pytest.raises(InputError, match="header or a title"):
        corpus_from(write("a.csv", "Lunch, by week\n\nzin,soort\n" + REQUESTS), header=True)


def prices(write, delimiter, cells, name="a.csv"):
    rows = [f"text{delimiter}price", *(f"{name} {at}{delimiter}{cell}" for at, cell in enumerate(cells))]
    return write(name, "\n".join(rows))


@pytest.mark.parametrize(
    ("delimiter", "cells", "values"),
    [
        (";", ["950", "1.200", "1.250.000"], [950, 1200, 1_250_000]),
        (";", ["1.200", "0,5", "1,234"], [1200, 0.5, 1.234]),
        (";", ["1.200", "0.5", "1,234"], [1.2, 0.5, 1234]),
        (",", ["1.750", "1.825"], [1.75, 1.825]),
        (",", ["2", "1.825"], [2, 1.825]),
    ],
)
def test_a_column_settles_its_points_and_commas_and_keeps_them_as_typed(write, delimiter, cells, values):
    column = corpus_from(prices(write, delimiter, cells)).columns["price"]
    assert (column, list(map(number, column))) == (cells, values)


@pytest.mark.parametrize("delimiter", ";\t,")
def test_a_point_that_may_group_thousands_is_refused_whatever_another_file_shows(write, delimiter):
    files = [prices(write, delimiter, ["950", "1.200", "250.000"]), prices(write, ",", ["0.5"], "b.csv")]
    with pytest.raises(InputError, match=r"'1\.200' is ambiguous. Write 1200, or 1\.2000"):
        list(map(number, corpus_from(files).columns["price"]))


def test_a_stored_number_keeps_its_value_beside_text_with_a_decimal_comma(tmp_path, write):
    rows = [["text", "price"], ["a", 1.234], ["b", "1,5"], ["c", "1.200"]]
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    for source in (workbook(tmp_path / "a.xlsx", Rows=rows), records, write("a.json", json.dumps(records))):
        assert list(map(number, corpus_from(source).columns["price"])) == [1.234, 1.5, 1200]


def test_a_merged_cell_labels_every_row_that_it_covers(tmp_path):
    rows = [["Lunch"], ["text", "mood"], ["a", "glad"], ["b"], ["c"], ["d"], ["e", "sad"]]
    path = workbook(tmp_path / "a.xlsx", ["A1:B1", "B3:B5"], Rows=rows)
    assert corpus_from(path).columns == {"mood": ["glad", "glad", "glad", None, "sad"]}


def test_of_two_sheets_of_data_one_has_to_be_named(tmp_path):
    sheets = {
        name: [["text"], *([f"{name} {n}"] for n in range(size))] for name, size in [("A", 120), ("B", 900)]
    }
    path = workbook(tmp_path / "a.xlsx", **sheets)
    with pytest.raises(InputError, match=r"several sheets of data: A, B.*a\.xlsx#B"):
        corpus_from(path)
    assert [len(corpus_from(f"{path}#{name}")) for name in "AB"] == [120, 900]
    with pytest.raises(InputError, match="Choose from: A, B"):
        corpus_from(f"{path}#C")


OPINIONS = [["Mening", "Stemming", "Cijfer"]] + [
    [f"the soup on day {day} was fine", ["glad", "sad"][day % 2], day % 5] for day in range(30)
]


@pytest.mark.parametrize(
    "rows",
    [
        [OPINIONS[0], ["Cold", "cross", None]],
        [["May"], [], ["cijfer", "mening"], [1, "the tea was cold"]],
        [["the tea was cold", "sad", 1]],
        [["the tea was cold", "cross", 1], ["the rice was burnt", "cross", 2]],
    ],
    ids=["same header", "columns moved", "no header", "a new label"],
)
def test_a_short_sheet_with_more_of_the_same_data_is_not_passed_over(tmp_path, rows):
    with pytest.raises(InputError, match="several sheets of data: April, May"):
        corpus_from(workbook(tmp_path / "a.xlsx", April=OPINIONS, May=rows))


@pytest.mark.parametrize(
    "rows",
    [
        [["These were collected in the canteen."], ["Do not share them."]],
        [["Author", "Ann"], ["Version", 3]],
        [["Mening", "what the guest wrote", "free"], ["Cijfer", "out of five", "whole"]],
    ],
)
def test_a_sheet_of_notes_is_passed_over(tmp_path, rows):
    assert len(corpus_from(workbook(tmp_path / "a.xlsx", Notes=rows, April=OPINIONS))) == 30


def test_numbers_beside_a_column_of_names_are_not_taken_for_text(write):
    rows = "".join(
        f"{city},{size},{size / 8}\n" for size, city in enumerate(["New York", "San Jose", "Oslo"])
    )
    path = write("a.csv", "city,age,debt\n" + rows)
    with pytest.raises(InputError, match=r"--text-column city.*--features"):
        corpus_from(path)
    assert corpus_from(path, text_column="city").examples == ["New York", "San Jose", "Oslo"]
    assert corpus_from(path, features=["age", "debt"]).medium == "table"
    sentences = write("b.csv", "opinion,age,debt\nthe soup was cold,1,2\nwe liked the tea,3,4\n")
    assert corpus_from(sentences).examples == ["the soup was cold", "we liked the tea"]


def test_a_column_of_lists_is_read_from_every_table_that_can_hold_one(tmp_path):
    frame = pd.DataFrame({"text": list("abc"), "tags": [["x", "it's"], [], ["y"]], "ids": [[1], [2, 3], [4]]})
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_csv(tmp_path / "a.csv", index=False)
    for source in (frame, *tmp_path.iterdir()):
        columns = corpus_from(source).columns
        assert [labels_in(cell or "[]") for cell in columns["tags"]] == [("x", "it's"), (), ("y",)]
        assert labels_in(columns["ids"][1]) == ("2", "3")


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table", "data", "list"])
def test_json_is_read_as_pandas_and_web_services_write_it(write, orient, indent):
    frame = pd.DataFrame({"text": PRICES, "stars": [1.5, None, 3.5]}, index=[7, 3, 9])
    own = {
        "data": {"count": 3, "message": "OK", "data": frame.to_dict("records")},
        "list": frame.to_dict("list"),
    }
    content = (
        json.dumps(own[orient], indent=indent)
        if orient in own
        else frame.to_json(orient=orient, indent=indent)
    )
    corpus = corpus_from(write("a.json", content))
    assert (corpus.examples, corpus.columns["stars"]) == (PRICES, ["1.5", None, "3.5"])


def test_one_json_object_is_a_row_and_two_tables_are_refused(write):
    assert corpus_from(write("a.json", '{"text": "a", "spans": [{"text": "b"}]}')).examples == ["a"]
    with pytest.raises(InputError, match="several tables: train, test"):
        corpus_from(write("a.json", '{"train": [{"text": "a"}], "test": [{"text": "b"}]}'))


def test_one_json_object_with_a_list_of_labels_is_a_row(write):
    assert corpus_from(write("a.json", '{"zin": "Een hond rent.", "tags": ["a", "b"]}')).examples == [
        "Een hond rent."
    ]


def test_a_json_array_gives_its_first_rows_before_its_end_is_read(write):
    rows = read_rows(write("a.json", "[" + '{"text": "a"},\n' * 500 + "{oops"), ["text"])
    assert next(rows).values == {"text": "a"}
    with pytest.raises(InputError, match=r"a\.json, line 501: not valid JSON"):
        list(rows)


@pytest.mark.parametrize("piped", [False, True])
def test_a_json_array_with_pythons_nan_gives_each_row_once(write, monkeypatch, piped):
    records = [{"text": "NaN", "n": n} for n in (1, 1.234, float("nan"), float("inf"))]
    path = write("a.json", json.dumps(records, indent=1))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    rows = [row.values for row in read_rows(Path("-") if piped else path, ["text", "n"])]
    assert rows == [{"text": "NaN", "n": n} for n in ("1", "1.234", "", "Infinity")]


def test_series_in_a_dict_pair_up_by_their_index():
    frame = pd.DataFrame({"text": ["c", "a", "b"], "k": ["of c", "of a", "of b"]})
    corpus = corpus_from({"text": frame.text.sort_values(), "k": frame.k})
    assert (corpus.examples, corpus.columns) == (list("abc"), {"k": ["of a", "of b", "of c"]})
    with pytest.raises(InputError, match="different indexes"):
        corpus_from({"text": frame.text[:2], "k": frame.k[1:]})
