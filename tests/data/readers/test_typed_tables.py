"""Excel, Parquet, arrays, and tables given in Python."""

import json
import zipfile
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from polarized_vae.data import corpus_from, held_out_from, read_vectors
from polarized_vae.support.errors import InputError

TEXTS = ["NA", "007", '"Stop," she said.', "Zoë sings."]
COLUMNS = {
    "stars": ["5", None, "1", "5"],
    "mood": ["glad", "sad", None, "glad"],
    "price": ["4.1", "2", "3", "4"],
}
FRAME = pd.DataFrame(
    {
        "Text": TEXTS,
        "stars": [5, np.nan, 1, 5],
        "mood": pd.Categorical(COLUMNS["mood"]),
        "price": np.array([4.1, 2, 3, 4], np.float32),
    },
    index=[7, 3, 9, 1],
)
EXACT = FRAME.assign(price=[4.1, 2, 3, 4])


def saved(path, write):
    write(path)
    return path


SOURCES = {
    "DataFrame": lambda _: FRAME,
    "nullable DataFrame": lambda _: EXACT.convert_dtypes(),
    "Arrow table": lambda _: pa.Table.from_pandas(EXACT, preserve_index=False),
    "dict of columns": lambda _: dict(FRAME),
    "list of dicts": lambda _: EXACT.to_dict("records"),
    "generator": lambda _: iter(EXACT.to_dict("records")),
    "Parquet": lambda folder: saved(folder / "a.parquet", FRAME.to_parquet),
    "Excel": lambda folder: saved(
        folder / "a.xlsx", lambda path: EXACT.to_excel(path, startrow=2, startcol=1)
    ),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_of_table_gives_the_same_corpus(tmp_path, kind):
    corpus = corpus_from(SOURCES[kind](tmp_path))
    assert (corpus.examples, corpus.columns) == (TEXTS, COLUMNS)


def test_a_workbook_gives_its_table_and_not_its_notes(tmp_path, caplog):
    caplog.set_level("INFO", "polarized_vae")
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Rows")
    for row in (["Lunch"], [], ["text", "code"], ["fine", 7], [], ["so_x000D_\npoor", 8]):
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    corpus = corpus_from(tmp_path / "a.xlsx")
    assert (corpus.examples, corpus.columns) == (["fine", "so\npoor"], {"code": ["007", "8"]})
    assert "only 'Rows' is read" in caplog.text


class Dataset(list):
    """What the readers use of a Hugging Face dataset."""

    @property
    def features(self):
        return {"text": SimpleNamespace(dtype="string"), "label": SimpleNamespace(names=["sad", "glad"])}

    def with_format(self, _):
        return self


def test_hugging_face_classes_get_their_names(tmp_path):
    rows = [{"text": "a", "label": 1}, {"text": "b", "label": -1}, {"text": "c", "label": 0}]
    info = {"info": {"features": {"label": {"names": ["sad", "glad"], "_type": "ClassLabel"}}}}
    pq.write_table(
        pa.Table.from_pylist(rows, metadata={"huggingface": json.dumps(info)}), tmp_path / "a.parquet"
    )
    for source in (Dataset(rows), tmp_path / "a.parquet"):
        assert corpus_from(source).columns == {"label": ["glad", None, "sad"]}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"train": Dataset(), "test": Dataset()}, r"DatasetDict.*data\['train'\]"),
        ({"text": ["a", "b"], "mood": ["x"]}, "2 in 'text', 1 in 'mood'"),
        ({"text": "a"}, "'text' is a single str"),
        ([("a", "x")], "list of tuple"),
        ([], "No data"),
        (5, "single int"),
        ([__file__], r"give Path\("),
        (["a", "b\ud800"], "row 2.*Unicode"),
        ([np.ones(3), "a"], "row 2.*not an array"),
    ],
)
def test_what_is_no_table_is_refused_with_the_mend(source, message):
    with pytest.raises(InputError, match=message):
        corpus_from(source)


def test_rows_of_vector_files_are_named_by_file_and_row(tmp_path):
    vectors = np.arange(6.0).reshape(3, 2)
    np.save(tmp_path / "a.npy", vectors)
    pd.DataFrame({"code": list(vectors), "kind": list("xyx")}).to_parquet(tmp_path / "a.parquet")
    for path in (tmp_path / "a.npy", tmp_path / "a.parquet"):
        corpus = corpus_from(path)
        assert (corpus.medium, corpus.examples) == ("vectors", [f"{path}#{row}" for row in range(3)])
        assert (read_vectors(path) == vectors).all()
    assert corpus.columns == {"kind": list("xyx")}


def test_arrays_from_python_are_held_and_match_across_sources():
    vectors = np.arange(6.0).reshape(3, 2)
    corpus = corpus_from({"code": vectors, "kind": list("xyx")}).without(held_out_from(vectors[:1])[1])
    assert (corpus.medium, corpus.columns) == ("vectors", {"kind": list("yx")})
    assert np.array_equal([corpus.arrays[name] for name in corpus.examples], vectors[1:])
    assert corpus_from(np.ones((1, 4, 4))).medium == "images"


def test_a_table_of_paths_is_of_one_medium_and_counts_from_its_folder(tmp_path):
    (tmp_path / "a.csv").write_text("path,digit\nclips\\1.WAV,1\n")
    corpus = corpus_from(tmp_path / "a.csv")
    assert (corpus.medium, corpus.examples) == ("audio", [str(tmp_path / "clips" / "1.WAV")])
    (tmp_path / "a.csv").write_text("path\n1.wav\n2.png\n")
    with pytest.raises(InputError, match="line 3: it gives images, after audio"):
        corpus_from(tmp_path / "a.csv")


def test_pickled_and_ragged_vectors_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}, {}]))
    pq.write_table(pa.table({"code": [[1.0, 2.0], [3.0]]}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match=r"not a whole \.npy file of numbers"):
        corpus_from(tmp_path / "a.npy")
    with pytest.raises(InputError, match="row 2: it has 1 numbers"):
        read_vectors(tmp_path / "a.parquet")


def test_small_files_that_unpack_without_end_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * 11_000_000)
    repeated = pa.DictionaryArray.from_arrays(np.zeros(1_000_000, np.int32), ["a" * 90_000])
    pq.write_table(pa.table({"text": repeated}), tmp_path / "a.parquet", store_schema=False)
    for name in ("a.xlsx", "a.parquet"):
        with pytest.raises(InputError, match="100 times its size"):
            corpus_from(tmp_path / name)


def test_columns_of_odd_types_do_not_spoil_a_parquet_file(tmp_path):
    columns = {"a.b": [b"\xff"], "at": pa.array([1], pa.timestamp("ns")), "text": [b"fine"]}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    corpus = corpus_from(tmp_path / "a.parquet")
    assert (corpus.examples, corpus.columns) == (
        ["fine"],
        {"a.b": [None], "at": ["1970-01-01 00:00:00.000000001"]},
    )
    pq.write_table(pa.table({"code": [[1.0], [2.0]]}), tmp_path / "a.parquet")
    assert len(corpus_from(tmp_path / "a.parquet")) == 2


def test_pandas_blanks_are_blank_outside_a_dataframe_too():
    assert corpus_from([{"text": "a", "n": pd.NA, "at": pd.NaT}]).columns == {"n": [None], "at": [None]}
