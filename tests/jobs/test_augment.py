import csv
import io
import json
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from polarized_vae import Candidate, InputError
from polarized_vae.augmentation.variants import Variants


def read_csv(name, delimiter=","):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def read_jsonl(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ","), ("out.tsv", "\t")])
def test_every_column_keeps_its_name_and_cells(pvae, rewriter, name, delimiter):
    rewriter.rewrites = lambda text: [f"Well, {text}"]
    Path("in.csv").write_text(',Ticket ID,Text,Note\n0,007,"It is ""on"", now.","=a\tb\nc"\n1,1.50,,x\n')
    assert pvae(f"augment in.csv --out {name}").status == 0
    assert read_csv(name, delimiter) == [
        ["", "Ticket ID", "Text", "Note", "source_row", "confidence"],
        ["0", "007", 'It is "on", now.', "=a\tb\nc", "1", ""],
        ["0", "007", 'Well, It is "on", now.', "=a\tb\nc", "1", "0.9"],
        ["1", "1.50", "", "x", "2", ""],
    ]


def test_json_keeps_types_nesting_and_late_keys(pvae, rewriter):
    rewriter.rewrites = lambda text: ["It is new."]
    rows = [{"Text": f"Row {n} is here.", "id": n, "meta": {"a": [1.5]}, "ok": True} for n in range(300)]
    rows[-1] |= {"late": "x", "id": "last"}
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for suffix in ("jsonl", "parquet", "csv"):
        assert pvae(f"augment in.jsonl --out out.{suffix}").status == 0
    written = read_jsonl("out.jsonl")
    assert written.pop(1) == rows[0] | {"Text": "It is new.", "source_row": 1, "confidence": 0.9}
    assert written == [row | {"source_row": n, "confidence": None} for n, row in enumerate(rows, 1)]
    assert pq.read_table("out.parquet").to_pylist()[-1] == written[-1]
    assert read_csv("out.csv")[-1] == ["Row 299 is here.", "last", '{"a": [1.5]}', "true", "x", "300", ""]


def test_parquet_keeps_its_types(pvae, rewriter):
    columns = {
        "text": ["It is one.", "It is two."],
        "small": pa.array([1, None], pa.int8()),
        "share": pa.array([4.1, None], pa.float32()),
        "day": [date(2020, 1, 2), None],
        "moment": pa.array([1, None], pa.timestamp("ns", "UTC")),
        "price": [Decimal("1.50"), None],
        "kind": pa.array(["a", "b"]).dictionary_encode(),
        "nested": [{"a": [b"\xff"]}, None],
    }
    pq.write_table(pa.table(columns), "in.parquet")
    assert pvae("augment in.parquet --out out.parquet -n 1").status == 0
    given, written = pq.read_table("in.parquet"), pq.read_table("out.parquet").select(list(columns))
    assert written.schema == given.schema
    assert written.take([0, 2]).to_pylist() == given.to_pylist()
    assert pvae("augment in.parquet --out out.jsonl -n 1").status == 0
    assert [read_jsonl("out.jsonl")[0][name] for name in ("day", "price")] == ["2020-01-02", "1.50"]


def test_no_rewrite_repeats_a_row_or_another_rewrite(pvae, rewriter, small_chunks):
    rewriter.rewrites = lambda _: ["the LAST row is here", "It is shared.", "It is shared!"]
    Path("in.txt").write_text("The first row is here.\n" * 4 + "The last row is here.\n")
    result = pvae("augment in.txt --out out.csv")
    first = "The first row is here."
    assert [row[0] for row in read_csv("out.csv")[1:]] == [
        first,
        "It is shared.",
        *[first] * 3,
        "The last row is here.",
    ]
    assert "4 of 5 came back unchanged. Its rewrites are in the table already." in result.err


def test_the_chosen_rewrites_differ_from_each_other_and_bring_new_words():
    source = "please send the bill to my house today"
    texts = [
        "today please send the bill to my house",
        "kindly mail the invoice to my house today",
        "kindly mail the invoice to my house now",
        "please post the bill to my home address today",
    ]
    chosen = Variants([source], 2).choose(source, [Candidate(own, 0, {}, [], [], 0.9) for own in texts])
    assert [own.text for own in chosen] == texts[2:]


@pytest.mark.parametrize("sign", "=+-@")
def test_a_rewrite_is_no_formula_in_a_spreadsheet(pvae, rewriter, sign):
    rewriter.rewrites = lambda _: [f"{sign}SUM(A1) is it."]
    Path("in.csv").write_text(f"text,change\nIt is {sign}SUM(A1).,-5\n")
    pvae("augment in.csv --out out.csv")
    pvae("augment in.csv --out out.jsonl")
    assert read_csv("out.csv")[2][:2] == [f"'{sign}SUM(A1) is it.", "-5"]
    assert read_jsonl("out.jsonl")[1]["text"] == f"{sign}SUM(A1) is it."


def test_a_column_of_the_input_is_never_replaced(pvae, rewriter):
    Path("in.csv").write_text("text,Confidence\nIt is here.,high\n")
    assert "'confidence' is 'confidence_2'" in pvae("augment in.csv --out out.csv").err
    assert read_csv("out.csv")[0] == ["text", "Confidence", "source_row", "confidence_2"]
    assert {row[1] for row in read_csv("out.csv")[1:]} == {"high"}


def test_a_table_may_come_from_standard_input(pvae, rewriter, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"text,intent\nit is here,a\n")))
    assert pvae("augment - --out out.csv -n 2").status == 0
    assert [row[1] for row in read_csv("out.csv")] == ["intent", "a", "a", "a"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("good.csv --out out.xlsx", "names no format"),
        ("good.csv --out out.csv -n 0", "1 to 25"),
        ("good.csv --out out.csv --text-column nope", "no column 'nope'"),
        ("bad.csv --out out.csv", "bad.csv, line 3"),
        ("empty.csv --out out.csv", "is empty"),
    ],
)
def test_a_mistake_is_refused_before_any_work(pvae, rewriter, flags, message):
    for name, rows in {"good": "It is.,1\n", "bad": "It is.,1\nIt, is.,2\n", "empty": ""}.items():
        Path(f"{name}.csv").write_text(f"text,id\n{rows}")
    result = pvae(f"augment {flags}")
    assert (result.status, message in result.err) == (2, True), result.err
    assert not rewriter.seen
    assert not list(Path().glob("out*"))


def test_paraphrase_writes_a_row_for_each_candidate(pvae, rewriter):
    rewriter.rewrites = lambda text: ["A b.", "C d."] * ("one" in text)
    Path("in.csv").write_text("id,text\n7,It is one.\n8,It is two.\n")
    assert pvae("paraphrase --input in.csv --out out.csv -n 2").status == 0
    assert read_csv("out.csv") == [
        ["id", "text", "row", "rank", "output", "confidence", "status", "reason"],
        ["7", "It is one.", "1", "1", "A b.", "0.9", "rewritten", ""],
        ["7", "It is one.", "1", "2", "C d.", "0.9", "rewritten", ""],
        ["8", "It is two.", "2", "1", "It is two.", "1.0", "unchanged", "It has none."],
    ]


def test_a_frame_keeps_its_types_and_is_not_changed(model, rewriter):
    rewriter.rewrites = lambda text: [f"Well, {text}"]
    columns = {"Query": ["It is here now.", None], "intent": pd.Categorical(["a", "b"]), "tags": [[{}], []]}
    frame = pd.DataFrame(columns, index=["x", "y"])
    before, result = frame.copy(), model.augment(frame, count=2, text_column="query")
    expected = frame.iloc[[0, 0, 1]].reset_index(drop=True)
    expected.loc[1, "Query"] = "Well, It is here now."
    expected = expected.assign(source_row=["x", "x", "y"], confidence=[None, 0.9, None])
    pd.testing.assert_frame_equal(result, expected)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    "source", [["It is."], {"text": ["It is."]}, [{"text": "It is."}], pd.Series(["It is."])]
)
def test_other_tables_in_python_give_a_frame_too(model, rewriter, source):
    assert model.augment(source, count=2)["source_row"].tolist() == [0, 0, 0]


def test_an_empty_frame_gives_one_and_a_string_is_refused(model, rewriter):
    assert list(model.augment(pd.DataFrame({"text": []}))) == ["text", "source_row", "confidence"]
    with pytest.raises(InputError, match="pvae augment"):
        model.augment("table.csv")
