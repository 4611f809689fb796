import gzip
import json

import pytest

from polarized_vae.data import corpus_from, number, sentences_from
from polarized_vae.data.limits import MAX_LINE_LENGTH
from polarized_vae.support.errors import InputError

TEXTS = ["NA", "007", '"Stop," she said.', "Zoë sings; Åke hums."]
CSV = 'text,mood\nNA,a\n007,b\n"""Stop,"" she said.",c\nZoë sings; Åke hums.,d\n'
TSV = "text\tmood\n" + "".join(f"{text}\t{mood}\n" for text, mood in zip(TEXTS, "abcd", strict=True))
JSON_LINES = "".join(json.dumps({"text": t, "mood": m}) + "\n" for t, m in zip(TEXTS, "abcd", strict=True))
NLI_COLUMNS = ["gold_label", "sentence1_parse", "sentence2_parse", "sentence1", "sentence2", "label2"]
NLI_ROWS = [
    ["entailment", "(X (A a))", "(X (B b))", '"Hello, says a baker.', "A baker talks.", ""],
    ["-", "(X (A a))", "(X (C c))", '"Hello, says a baker.', "A baker is glad.", ""],
    ["contradiction", "(X (A a))", "(X (D d))", '"Hello, says a baker.', 'Nobody says "hello"', ""],
]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


SAVED_FORMS = {
    "clean.csv": CSV,
    "clean.tsv": TSV,
    "clean.jsonl": JSON_LINES,
    "table.txt": TSV,
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "UPPER.JSONL.GZ": gzip.compress(JSON_LINES.encode()),
    "bom.csv": "\ufeff" + CSV,
    "crlf.tsv": TSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "blank-rows.csv": "\n" + CSV.replace("\n", "\n,\n\n"),
    "title.csv": "Moods, by week\n\n" + CSV,
    "header-case.csv": CSV.replace("text,mood", " Text , MOOD"),
    "key-case.jsonl": JSON_LINES.replace('"text"', '"Text"'),
    "trailing-commas.csv": CSV.replace("\n", ",,\n"),
    "semicolons.csv": 'text;mood\nNA;a\n007;b\n"""Stop,"" she said.";c\n"Zoë sings; Åke hums.";d\n',
    "array.json": json.dumps([json.loads(line) for line in JSON_LINES.splitlines()], indent=1),
    "one-line.json": "[" + JSON_LINES.strip().replace("\n", " " * MAX_LINE_LENGTH + ",") + "]",
    "spreadsheet.tsv": TSV.replace('"Stop," she said.', '"""Stop,"" she said."'),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_files_as_people_save_them_give_the_same_corpus(write, name):
    corpus = corpus_from([write(name, SAVED_FORMS[name])])
    assert corpus.examples == TEXTS
    assert corpus.columns == {"mood": list("abcd")}


def test_plain_text_is_a_sentence_a_line_without_blanks_or_repeats(write):
    assert corpus_from([write("a.txt", "text\n\n" + "\n".join(TEXTS * 2))]).examples == ["text", *TEXTS]


@pytest.mark.parametrize("name", ["nli.jsonl", "nli.txt"])
def test_both_forms_of_snli_give_sentences_trees_and_labelled_pairs(write, name):
    lines = ["\t".join(row) for row in [NLI_COLUMNS, *NLI_ROWS]]
    if name.endswith(".jsonl"):
        records = [dict(zip(NLI_COLUMNS, row, strict=True)) for row in NLI_ROWS]
        lines = [json.dumps({"annotator_labels": ["neutral"], **record}) for record in records]
    corpus = corpus_from([write(name, "\n".join(lines))])
    assert corpus.examples == [NLI_ROWS[0][3], *(row[4] for row in NLI_ROWS)]
    assert corpus.columns == {"tree": ["(X (A a))", "(X (B b))", "(X (C c))", "(X (D d))"]}
    pairs = list(zip(corpus.pairs.left, corpus.pairs.right, corpus.pairs.labels, strict=True))
    assert pairs == [(0, 1, "entailment"), (0, 3, "contradiction")]


def test_pair_headers_may_be_written_as_words_and_pairs_need_no_label(write):
    assert len(corpus_from([write("a.csv", "Sentence 1,Sentence 2,Gold Label\na,b,Neutral\n")]).pairs) == 1
    pairs = corpus_from([write("b.csv", "sentence1;sentence2;grade\na;b;4,5\nc;d;\n")]).pairs
    assert (pairs.labels.tolist(), pairs.columns) == (["", ""], {"grade": ["4,5", None]})


def test_a_recurring_text_takes_its_commonest_label_and_says_so(write, caplog):
    assert corpus_from(write("a.csv", "text,mood\nso,a\nso,a\n")).columns == {"mood": ["a"]}
    assert not caplog.text
    assert corpus_from(write("a.csv", "text,mood\nso,a\nso,b\nso,b\n")).columns == {"mood": ["b"]}
    assert "1 in 'mood'), such as 'so'" in caplog.text


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_a_quotation_mark_that_never_closes_stays_as_typed_and_swallows_no_row(write, name):
    lines = ["text,mood", '"Stop,b', "fine,c", '"Superb" is too weak,d', 'a 12" pizza,e']
    content = "\n".join(lines).replace(",", "\t" if name == "a.tsv" else ",")
    assert corpus_from(write(name, content)).examples == [line[:-2] for line in lines[1:]]


def test_a_spreadsheets_quoted_tab_and_line_break_stay_in_their_cell(write):
    content = 'mood\ttext\na\t"two\nlines"\nb\t"a\ttab"\n'
    assert corpus_from(write("a.tsv", content)).examples == ["two\nlines", "a\ttab"]


def test_files_merge_and_a_later_row_fills_a_missing_value(write):
    corpus = corpus_from([write("a.txt", "one\ntwo\n"), write("b.csv", "text,stars\ntwo,5\nsix,\ntwo,1\n")])
    assert corpus.examples == ["one", "two", "six"]
    assert corpus.columns == {"stars": [None, "5", None]}


def test_text_column_picks_the_column(write):
    corpus = corpus_from([write("a.csv", "text,Review\nx,Good soup.\n")], text_column="REVIEW")
    assert (corpus.examples, corpus.columns) == (["Good soup."], {"text": ["x"]})


def test_json_numbers_stay_as_typed(write):
    assert corpus_from([write("a.jsonl", '{"text": 1.50}')]).examples == ["1.50"]


def test_a_named_encoding_is_used(write):
    assert corpus_from([write("a.csv", CSV.encode("cp1252"))], encoding="cp1252").examples == TEXTS


def test_skipped_titles_and_rows_without_text_are_reported(write, caplog):
    assert len(corpus_from([write("a.csv", "Moods\ntext,mood\nfine,a\n,b\n,c\n")])) == 1
    assert "starts on line 2" in caplog.text
    assert "2 of its rows, first on line 4" in caplog.text


def test_quotation_marks_round_a_tab_separated_field_are_kept_with_a_warning(write, caplog):
    assert corpus_from([write("a.tsv", 'text\tmood\n"Well, no."\ta\n')]).examples == ['"Well, no."']
    assert "line 2: quotation marks" in caplog.text


def test_a_file_of_transfers_gives_all_its_sentences(write):
    path = write("a.tsv", "text\tsyntax\treference\tid\na\tb\tc\t1\nd\ta\te\t2\n")
    assert sentences_from([path], text_column="review") == list("adbce")


REFUSED = {
    "empty.txt": ("\n \n", "is empty"),
    "empty.csv": ("", "is empty"),
    "empty.jsonl": ("\n", "is empty"),
    "header-only.csv": ("text,mood\n", "is empty"),
    "two-texts.csv": (
        "pros;cons;stars\nthe soup is hot;the wait is long;3\n",
        "'pros' and 'cons'.*--text-column",
    ),
    "no-texts.csv": ("mood,stars\nglad,5\nsad,1\n", "'mood', 'stars'.*--text-column"),
    "header-again.csv": ("text,mood\nfine,a\ntext,mood\n", "line 3.*repeats the header"),
    "bomb.txt.gz": (gzip.compress((b"a" * 50_000 + b"\n") * 300), "100 times its size"),
    "long-item.json": ('["a", "' + "b" * 3 * MAX_LINE_LENGTH + '"]', "item 2.*100,000"),
    "cut.json": ('[{"text": "a"}, {"text": "b"}', "line 1.*not valid JSON.*character 30"),
    "deep.jsonl": ('{"text": ' + "[" * 50_000, "line 1"),
    "old.xls": (b"x", "as CSV"),
    "cut.parquet": (b"PAR1", "not a whole Parquet file"),
    "cut.npy": (b"\x93NUMPY", "not a whole .npy file"),
    "twice.csv": ("text,Text\na,b\n", "line 1.*'text' twice"),
    "long-row.csv": ('text,mood\n"two\nlines",a\nwell, fine,b\n', "line 4.*quotation marks"),
    "short-row.tsv": ("Title\ntext\tmood\nfine\n", "line 3.*2 fields and this row 1"),
    "open-quote.csv": ('text,mood\nfine,a\n"Stop, now,b\nfine,c\n', "line 3.*quotation mark"),
    "cut.jsonl": ('{"text": "a"}\n\n{"text": "b', "line 3.*not valid JSON"),
    "list.jsonl": ('{"text": "a"}\n["a"]', "line 2.*not a JSON object"),
    "key-gone.jsonl": ('{"text": "a"}\n{"txt": "b"}', "line 2.*'text'"),
    "surrogate.jsonl": ('{"text": "\\ud83d"}', "line 1.*half of a character"),
    "surrogate.json": ('[{"text": "\\ud83d"}]', "item 1.*half of a character"),
    "latin.json": ('["Zoë"]'.encode("cp1252"), "--encoding"),
    "two-arrays.json": ('["a"]\n["b"]', "line 2.*not valid JSON"),
    "latin.csv": (CSV.encode("cp1252"), "--encoding"),
    "wide.txt": ("plain".encode("utf-16-le"), "--encoding"),
    "long-line.txt": ("a\n" + "b" * (MAX_LINE_LENGTH + 1), "line 2.*100,000"),
    "cut.txt.gz": (gzip.compress(CSV.encode())[:-12], "not a whole gzip file"),
    "book.xlsx": (b"PK", "not a whole Excel workbook"),
}


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(write, name):
    content, message = REFUSED[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        corpus_from([write(name, content)])


def test_a_missing_file_a_folder_and_an_unknown_encoding_are_refused(tmp_path, write):
    with pytest.raises(InputError, match="does not exist"):
        corpus_from([tmp_path / "gone.csv"])
    with pytest.raises(InputError, match="is a folder"):
        corpus_from([tmp_path])
    with pytest.raises(InputError, match="Unknown encoding 'utf-9'"):
        corpus_from([write("a.txt", "a")], encoding="utf-9")


@pytest.mark.parametrize(
    ("name", "pairs", "column"),
    [("stsb/dev.csv", 1500, "score"), ("sick_nl/train.tsv", 4439, "relatedness_score")],
)
def test_graded_pairs_load_as_their_makers_wrote_them(corpora, name, pairs, column):
    grades = [number(cell) for cell in corpus_from(corpora / name).pairs.columns[column]]
    assert (len(grades), max(grades)) == (pairs, 5)


def test_snli_dev_has_its_published_number_of_labelled_pairs(corpora):
    corpus = corpus_from([corpora / "snli" / "snli_1.0_dev.jsonl.gz"])
    assert len(corpus.pairs) == 9842
    assert all(corpus.columns["tree"])
