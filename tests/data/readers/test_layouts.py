"""Tables whose header, delimiter or text column has to be found."""

import io
import sys

import pytest

from polarized_vae.data import corpus_from, number, read_rows
from polarized_vae.support.errors import InputError

TEXTS = [
    "The soup was cold",
    "We liked the bread a lot",
    "Nobody came to our table",
    "A fine place for lunch",
]
MOODS = ["sad", "glad", "sad", "glad"]


def table(delimiter, *columns):
    return "".join(delimiter.join(row) + "\n" for row in zip(*columns, strict=True))


@pytest.mark.parametrize("name", ["review", "Customer Comments", "Mening"])
@pytest.mark.parametrize(
    "title", ["", "Lunch\n", "Lunch, by week\n\n", "Lunch~\n~\n", "Reviews\n", "sep=~\n"]
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_only_column_of_sentences_is_taken_below_any_title(tmp_path, caplog, name, title, delimiter):
    content = title.replace("~", delimiter) + table(delimiter, ["mood", *MOODS], [name, *TEXTS])
    (tmp_path / "a.csv").write_text(content)
    if name == "Mening":  # nothing marks this header
        with pytest.raises(InputError, match="--header"):
            corpus_from(tmp_path / "a.csv")
        if (title, delimiter) == ("Lunch, by week\n\n", ","):
            return  # nor is the title told from it
    corpus = corpus_from(tmp_path / "a.csv", header=name == "Mening" or None)
    assert (corpus.examples, corpus.columns) == (TEXTS, {"mood": MOODS})
    assert f"reading the column '{name.lower().replace(' ', '_')}'" in caplog.text


@pytest.mark.parametrize("title", ["", "Lunch\n", "Lunch,\n,\n"])
def test_without_a_header_no_row_is_lost(tmp_path, caplog, title):
    (tmp_path / "a.csv").write_text(title + table(",", TEXTS, MOODS))
    corpus = corpus_from(tmp_path / "a.csv")
    assert (corpus.examples, corpus.columns) == (TEXTS, {"column2": MOODS})
    assert "no header" in caplog.text


def test_two_sentences_and_a_number_without_a_header_are_graded_pairs(tmp_path):
    (tmp_path / "a.csv").write_text(table(";", TEXTS, TEXTS[::-1], ["1,5", "2", "3,333", "4"]))
    assert list(map(number, corpus_from(tmp_path / "a.csv").pairs.columns["score"])) == [1.5, 2, 3.333, 4]


def test_a_label_called_text_is_not_taken_for_the_header(tmp_path):
    kinds = ["call", "call", "text", "call"]
    (tmp_path / "a.csv").write_text(table(",", ["zin", *TEXTS[:2], "Hi", TEXTS[3]], ["soort", *kinds]))
    assert corpus_from(tmp_path / "a.csv", header=True).columns == {"soort": kinds}


def test_sentences_without_spaces_are_told_from_labels(tmp_path):
    texts = ["这家店的汤太凉了", "面包非常好吃", "没有人来招呼我们"]
    (tmp_path / "a.csv").write_text(table(",", ["评论", *texts], ["情感", "差评", "好评", "差评"]), "utf-8")
    assert corpus_from(tmp_path / "a.csv", header=True).examples == texts


@pytest.mark.parametrize("header", ["", "text\n", "Mening\n"])
def test_a_lone_column_keeps_its_unquoted_commas(tmp_path, header):
    texts = [*TEXTS, "Well, it was fine"]
    (tmp_path / "a.csv").write_text(header + "\n".join(texts))
    assert (
        corpus_from(tmp_path / "a.csv", header=None if header == "text\n" else bool(header)).examples == texts
    )


PIPED = {
    "csv": table(",", ["text", *TEXTS], ["mood", *MOODS]),
    "unusual csv": table(";", ["Mening", *TEXTS], ["mood", *MOODS]),
    "tsv without a header": table("\t", TEXTS, MOODS),
    "one column": "text\n" + "\n".join(TEXTS),
    "json lines": "".join(f'{{"text": "{text}"}}\n' for text in TEXTS),
    "json array": "[" + ", ".join(f'"{text}"' for text in TEXTS) + "]",
    "lines": "\n".join(TEXTS),
}


@pytest.mark.parametrize("form", PIPED)
def test_standard_input_is_known_by_its_content(monkeypatch, form):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PIPED[form].encode())))
    assert corpus_from("-", header=form == "unusual csv" or None).examples == TEXTS


@pytest.mark.parametrize(
    "lines",
    [
        ["Yes, please.", "No, thanks.", "Well, maybe."],
        ["Hello, text", "A dog runs.", "A cat sleeps.", "It rains."],
        ["[Music] We begin.", "{name} is here.", "It rains."],
        ["Comments", "It was fine.", "It was not."],
    ],
)
def test_sentences_that_resemble_a_table_stay_whole(tmp_path, lines):
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert corpus_from(tmp_path / "a.txt").examples == lines


@pytest.mark.parametrize("closing", ["Total,10", "TOTAL:,\n,\n", "Sum,$10\nAverage,2.5"])
def test_closing_rows_of_totals_are_refused(tmp_path, closing):
    (file := tmp_path / "a.csv").write_text(f"text,stars\nFine soup.,4\nCold soup.,6\n{closing}\n")
    for read in (corpus_from, lambda file: list(read_rows(file, ["text"]))):
        with pytest.raises(InputError, match=r"line 4: .* looks like a row of totals"):
            read(file)


@pytest.mark.parametrize("rows", ["Average,3\n\nFine soup.,4", "Fine soup.,good\nAverage,middling"])
def test_an_example_may_be_a_word_that_names_totals(tmp_path, rows):
    (tmp_path / "a.csv").write_text(f"text,stars\n{rows}\n")
    assert set(corpus_from(tmp_path / "a.csv").examples) == {"Average", "Fine soup."}


def test_a_table_of_only_values_to_steer_to_lacks_its_text(tmp_path):
    (tmp_path / "a.csv").write_text(table(",", ["to:mood", *MOODS]))
    with pytest.raises(InputError, match="has no column 'text'"):
        list(read_rows(tmp_path / "a.csv", ["text"], optional=["to:mood"]))


def test_values_to_steer_to_are_ignored_where_only_the_text_is_read(tmp_path):
    (tmp_path / "a.csv").write_text(table(",", ["text", *TEXTS], ["to:mood", *MOODS]))
    assert [row.values for row in read_rows(tmp_path / "a.csv", ["text"])] == [{"text": own} for own in TEXTS]
