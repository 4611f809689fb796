import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import NothingMined, mine, values_of
from polarized_vae.data import Corpus, corpus_from
from polarized_vae.support.errors import InputError


def labelled(*cells):
    return Corpus([f"example {index}" for index in range(len(cells))], {"mood": list(cells), "id": [*cells]})


def test_positives_share_the_label_negatives_have_another_and_blanks_are_neither():
    cells = np.random.default_rng(0).choice(np.array(["a", "b", "c", "d", None]), 60).tolist()
    relation, everyone = mine("label:mood", labelled(*cells), MiningConfig(positives=64)), np.arange(60)
    unlike = relation.unlike(everyone, everyone)
    for anchor, own in enumerate(cells):
        same = [other for other in everyone if own and cells[other] == own and other != anchor]
        assert sorted(relation.positives[anchor]) == same
        assert unlike[anchor].tolist() == [bool(own and other and own != other) for other in cells]


def test_spellings_of_a_label_are_one_class_under_the_commonest_and_that_is_said():
    corpus = labelled("very  good", "Very good", "Very good", "BAD", " ", None, "bad", "bad")
    assert values_of("label:MOOD", corpus) == ["Very good"] * 3 + ["bad", None, None, "bad", "bad"]
    remarks = " ".join(mine("label:mood", corpus, MiningConfig()).remarks)
    assert "'BAD' as 'bad'" in remarks
    assert "2 examples have no label" in remarks


def test_other_labels_are_not_served_from_the_cache():
    assert mine("label:mood", labelled(*"aabb"), MiningConfig()).positives[0].tolist() == [1]
    assert mine("label:mood", labelled(*"abab"), MiningConfig()).positives[0].tolist() == [2]


@pytest.mark.parametrize(
    ("criterion", "cells", "error", "message"),
    [
        ("label:moods", "aab", InputError, "Did you mean 'mood'.*columns are: mood, id"),
        ("label", "aab", InputError, "Write it as 'label:COLUMN'"),
        ("label:mood", "abc", NothingMined, "no two examples have the same 'mood'"),
        ("label:mood", "aa ", NothingMined, "every labelled example is 'a'"),
        ("label:mood", [None, None], NothingMined, "blank for every example"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(criterion, cells, error, message):
    with pytest.raises(error, match=message):
        mine(criterion, labelled(*cells), MiningConfig())


def test_a_label_is_one_class_however_a_program_wrote_it(tmp_path):
    cells = {"a.csv": ["1", "pos", "1,2", "#N/A", "1.10"], "b.csv": ["1.0", "pos\u200b", "1,5", "1", "1.1"]}
    for name, own in cells.items():
        rows = "".join(f"{name} {at};{cell}\n" for at, cell in enumerate(own))
        (tmp_path / name).write_text(f"text;mood\n{rows}", "utf-8")
    values = values_of("label:mood", corpus_from([tmp_path / name for name in cells]))
    assert values == ["1", "pos", "1,2", None, "1.10", "1", "pos", "1,5", "1", "1.1"]
    (tmp_path / "a.csv").write_text("text;mood\na;1,2\nb;3\n")
    assert values_of("label:mood", corpus_from(tmp_path / "a.csv")) == ["1,2", "3"]


@pytest.mark.parametrize("multi_hot", [False, True])
def test_examples_with_lists_of_labels_are_alike_if_they_share_one(multi_hot):
    marks = np.random.default_rng(0).random((40, 5)) < 0.3
    tags = (
        marks.astype(int).tolist()
        if multi_hot
        else [[f"tag {at}" for at in row.nonzero()[0]] for row in marks]
    )
    corpus, everyone = corpus_from({"text": [f"example {n}" for n in range(40)], "tags": tags}), np.arange(40)
    relation = mine("label:tags", corpus, MiningConfig(positives=64))
    unlike = relation.unlike(everyone, everyone)
    for anchor, own in enumerate(marks):
        shared = (own & marks).any(1)
        assert sorted(relation.positives[anchor]) == [at for at in everyone[shared] if at != anchor]
        assert unlike[anchor].tolist() == (~shared & marks.any(1) & own.any()).tolist()


def test_what_programs_write_for_a_blank_is_no_class(tmp_path):
    rows = "text,mood\nn/a,none\nb,NaN\nc,n/a\nd,N/A\ne,<NA>\nb,sad\n"
    (file := tmp_path / "a.csv").write_text(rows)
    assert corpus_from(file).examples == ["n/a", *"bcde"]
    assert values_of("label:mood", corpus_from(file)) == ["none", "sad", None, None, None]
    file.write_text(f"{rows}f,NA\n")
    with pytest.raises(InputError, match=r"line 8: 'NA' .* a class or a missing label"):
        mine("label:mood", corpus_from(file), MiningConfig())
