from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from polarized_vae.jobs import grouping
from polarized_vae.jobs.grouping import Groups
from polarized_vae.proximity import PROXIMITIES, Gaussian

TEXTS = [
    "The cat sees the dog.",
    "A fox carries a mouse.",
    "",
    "the cat  sees the dog.",
    "The dog sees a fox.",
]
LONG = "cat " * 200


@pytest.fixture(autouse=True)
def tickets(pvae):
    pd.DataFrame({"ID": list("abcde"), "Text": TEXTS}).to_csv("in.csv", index=False)


def test_encode_writes_lists_or_a_column_for_each_number(pvae, model, small_chunks):
    means = model.encode(TEXTS)
    assert pvae("encode --input in.csv --out out.parquet").status == 0
    assert pvae("encode --input in.csv --out out.csv --subspace syntax").status == 0
    lists, flat, filled = pd.read_parquet("out.parquet"), pd.read_csv("out.csv"), [0, 1, 3, 4]
    assert list(lists) == ["ID", "Text", "row", *means]
    assert (flat["ID"].tolist(), flat["row"].tolist()) == (list("abcde"), [1, 2, 3, 4, 5])
    np.testing.assert_allclose(np.stack(lists["semantics"][filled]), means["semantics"][filled], atol=1e-5)
    np.testing.assert_allclose(flat.filter(like="syntax_").iloc[filled], means["syntax"][filled], atol=1e-5)
    assert lists["syntax"][2] is None


def test_a_row_that_the_model_refuses_keeps_its_place(pvae):
    result = pvae("encode --out out.jsonl", "The cat.", LONG, "The dog.")
    assert (result.status, "1 of 3 rows could not be done" in result.err) == (2, True)
    assert pd.read_json("out.jsonl", lines=True)["syntax"].isna().tolist() == [False, True, False]


def test_search_keeps_both_tables_columns_and_a_row_does_not_find_itself(pvae, model):
    assert pvae("search --input in.csv --data in.csv --subspace semantics -n 2 --out out.csv").status == 0
    found = pd.read_csv("out.csv")
    assert list(found) == [
        "ID",
        "Text",
        "row",
        "rank",
        "distance",
        "neighbour_row",
        "neighbour_ID",
        "neighbour_Text",
    ]
    assert found["row"].tolist() == [1, 1, 2, 2, 3, 4, 4, 5, 5]
    assert not (found["ID"] == found["neighbour_ID"]).any()
    assert found.loc[0, ["neighbour_row", "neighbour_ID"]].tolist() == [4, "d"]
    hits = model.search(TEXTS[1], TEXTS, subspace="semantics", count=3)[0]
    assert found["distance"][2:4].tolist() == pytest.approx([hit.distance for hit in hits[1:]], abs=1e-5)


def test_search_in_several_files_names_the_file(pvae):
    Path("more.jsonl").write_text('{"text": "A mouse sleeps.", "row": 9}\n')
    pvae(
        "search --data in.csv --data more.jsonl --subspace semantics -n 1 --out out.parquet",
        "A mouse sleeps.",
    )
    (found,) = pd.read_parquet("out.parquet").to_dict("records")
    assert (found["neighbour_file"], found["neighbour_row"], found["neighbour_row_"]) == ("more.jsonl", 1, 9)
    assert (
        "is the input too" in pvae("search --data in.csv --subspace syntax --out in.csv --overwrite", "A").err
    )


def test_identical_texts_are_a_group_at_any_threshold_and_of_any_length(pvae, small_chunks):
    pd.DataFrame({"text": [*TEXTS, LONG, "", LONG], "id": 1}).to_csv("in.csv", index=False)
    result = pvae("duplicates in.csv --subspace semantics --threshold 0 --out out.csv")
    found = pd.read_csv("out.csv")
    assert found["group"].tolist() == [1, 2, 3, 1, 5, 6, 7, 6]
    assert found["keep"].tolist() == (found["group"] == found["row"]).tolist()
    assert (result.status, "2 rows were matched only with identical ones" in result.err) == (0, True)


def test_the_threshold_decides_and_its_default_is_explained(pvae):
    pvae("duplicates in.csv --subspace semantics --threshold 1 --out out.csv")
    assert pd.read_csv("out.csv")["group"].tolist() == [1, 1, 3, 1, 1]
    refused = pvae("duplicates in.csv --subspace syntax --out other.csv")
    assert refused.status == 2 and "give --threshold" in refused.err
    assert pvae("duplicates in.csv --subspace syntax --threshold nan --out bad.csv").status == 2


@pytest.mark.parametrize("name", PROXIMITIES)
def test_groups_are_those_of_a_plain_loop(name, monkeypatch):
    monkeypatch.setattr(grouping, "_BLOCK", 8)
    monkeypatch.setattr(grouping, "_ELEMENTS", 200)
    torch.manual_seed(0)
    rows, proximity = Gaussian(torch.randn(90, 4), torch.randn(90, 4) / 4), PROXIMITIES[name]
    distances = proximity(rows.at((slice(None), None)), rows.at(None))
    threshold, expected = float(distances.quantile(0.06)) + 1e-5, []
    for row, own in enumerate(distances.tolist()):
        distance, nearest = min(((own[kept], kept) for kept in set(expected)), default=(np.inf, 0))
        expected.append(nearest if distance <= threshold else row)
    groups, found = Groups(proximity, threshold), []
    for part in (range(30), range(30, 90)):
        found += groups.add(part, list(map(str, part)), rows.at(list(part)))
    assert [own.group for own in found] == expected
    assert 10 < len(set(expected)) < 80
