import logging

import numpy as np
import pandas as pd
import pytest

from polarized_vae.config import MiningConfig, SubspaceConfig
from polarized_vae.criteria import NothingMined, mine, mine_for_dev, mine_for_training
from polarized_vae.criteria.base.pair_file import read_pair_file
from polarized_vae.data import Corpus, Pairs, corpus_from
from polarized_vae.support.errors import InputError

TEXTS = ["Owls hoot", "Owls call", "Bees hum, mostly.", "Bees buzz all day long.", "Frogs croak at night."]


def lists(found):
    return [sorted(found[index].tolist()) for index in range(len(found))]


def own(*labels):
    return Corpus(TEXTS, pairs=Pairs.of([0, 2, 0][: len(labels)], [1, 3, 4][: len(labels)], labels))


@pytest.mark.parametrize(
    "labels",
    [("entailment", "entailment", "contradiction"), ("1", "1.0", "0"), ("yes", "true", "no"), ("", "")],
)
def test_the_corpus_own_pairs_may_be_labelled_in_any_usual_way_or_not_at_all(labels):
    relation = mine("pairs", own(*labels), MiningConfig())
    assert lists(relation.positives) == [[1], [0], [3], [2], []]
    assert relation.hard_negatives[0].tolist() == [4] * (len(labels) == 3)


def test_a_blank_among_labels_is_not_alike():
    assert lists(mine("pairs", own("1", "", "neutral"), MiningConfig()).positives) == [[1], [0], [], [], []]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Owls hoot,Owls call\n"Bees hum, mostly.",Bees buzz all day long.\n'),
        ("a.csv", 'left,right\nOwls hoot,Owls call\n\n"bees hum,  mostly",Bees buzz all day long.\n'),
        ("a.tsv", "Bees hum, mostly.\tBees buzz all day long.\t1\nOwls hoot\tOwls call\t1\n{no}\t0\n"),
        ("a.tsv", "Owls hoot\tOwls call\tYes\nBees hum, mostly.\tBees buzz all day long.\ty\n{no}\tno\n"),
        ("a.tsv", "id\tA\tB\n7\tOwls hoot\tOwls call\n8\tBees hum, mostly.\tBees buzz all day long.\n"),
        (
            "a.jsonl",
            '{{"label": true, "sentence1": "Owls hoot", "sentence2": "Owls call"}}\n'
            '{{"label": true, "sentence1": "Bees hum, mostly.", "sentence2": "Bees buzz all day long."}}\n',
        ),
    ],
)
def test_a_file_of_pairs_is_read_with_or_without_header_and_labels(tmp_path, name, content):
    (tmp_path / name).write_text(content.format(no="Owls hoot\tFrogs croak at night."))
    relation = mine(f"pairs:{tmp_path / name}", Corpus(TEXTS), MiningConfig())
    assert lists(relation.positives) == [[1], [0], [3], [2], []]
    assert relation.hard_negatives[0].tolist() == [4] * ("{no}" in content)
    assert not relation.cautions


def test_paths_in_a_file_of_pairs_start_at_its_folder(tmp_path):
    (tmp_path / "pairs.csv").write_text("path1,path2\nb.png,./c.png\n")
    corpus = Corpus([str(tmp_path / f"{name}.png") for name in "abc"], medium="images")
    assert lists(mine(f"pairs:{tmp_path / 'pairs.csv'}", corpus, MiningConfig()).positives) == [[], [2], [1]]


def test_strangers_are_counted_aloud_and_dev_data_without_pairs_does_not_stop_a_run(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("text1,text2\nOwls hoot,Owls call\nOwls hoot,Yaks low\nCats,Owls call\n")
    subspaces = {"topic": SubspaceConfig(criterion=f"pairs:{tmp_path / 'a.csv'}")}
    with caplog.at_level(logging.WARNING):
        assert np.count_nonzero(mine_for_training(subspaces, Corpus(TEXTS))["topic"].positives.counts) == 2
        assert mine_for_dev(subspaces, Corpus(["Cats", "Rain"])) == {}
    assert "Left out 2 pairs" in caplog.text
    assert "'Yaks low'" in caplog.text
    assert "topic has no distances there" in caplog.text


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (None, InputError, "no file of pairs at"),
        ("text\nOwls hoot\n", InputError, "has one column"),
        ("text1,text2\n", InputError, "is empty"),
        ("text1,text2,label\nOwls hoot,Owls call,2\n", InputError, "labelled '2'.*score:COLUMN"),
        ("text1,text2\nYaks low,Owls call\n", NothingMined, "all 1 pairs.*'Yaks low'"),
        ("text1,text2,label\nOwls hoot,Owls call,0\n", NothingMined, "labelled as alike"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(tmp_path, content, error, message):
    if content:
        (tmp_path / "a.csv").write_text(content)
    with pytest.raises(error, match=message):
        mine(f"pairs:{tmp_path / 'a.csv'}", Corpus(TEXTS), MiningConfig())


def questions(**columns):
    return {
        "id": [0, 1, 2],
        "question1": TEXTS[:3:2] + TEXTS[:1],
        "question2": TEXTS[1::2] + TEXTS[4:],
        **columns,
    }


def test_the_one_column_of_yes_and_no_says_which_pairs_are_alike(tmp_path):
    table = questions(is_duplicate=[1, 1, 0], site=["a", "b", "a"])
    pd.DataFrame(table).to_csv(tmp_path / "a.csv", index=False)
    for criterion, corpus in {
        "pairs": corpus_from(table),
        f"pairs:{tmp_path / 'a.csv'}": Corpus(TEXTS),
    }.items():
        relation = mine(criterion, corpus, MiningConfig())
        assert lists(relation.positives) == [[1], [0], [3], [2], []]
        assert relation.hard_negatives[0].tolist() == [4]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"is_duplicate": [1, 1, 0], "checked": ["yes", "no", "yes"]}, "is_duplicate, checked.*'label'"),
        ({"grade": [4.5, 3, 0.5]}, "'score:grade'"),
        ({"relation": ["duplicate", "duplicate", "distinct"]}, "'relation' may say that some are unlike"),
    ],
)
def test_pairs_that_may_be_unlike_do_not_all_count_as_alike(columns, message):
    with pytest.raises(InputError, match=message):
        mine("pairs", corpus_from(questions(**columns)), MiningConfig())


def test_a_file_of_pairs_matches_in_any_unicode_form_and_quotes_and_may_lack_a_label(tmp_path):
    corpus = Corpus(["Zoë ran.", "Zoë fled.", "Ann sat."])
    rows = 'sentence1\tsentence2\tlabel\nZoe\u0308 ran.\t"Zoë fled."\t1\nAnn sat.\tZoë ran.\tn/a\n'
    (tmp_path / "a.tsv").write_text(rows, "utf-8")
    pairs, unknown = read_pair_file(tmp_path / "a.tsv", corpus)
    assert (pairs.left.tolist(), pairs.right.tolist(), unknown) == ([0, 2], [1, 0], [])
    assert pairs.labels.tolist() == ["1", "-"]
