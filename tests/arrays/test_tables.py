import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polarized_vae import InputError, PolarizedVAE, train
from polarized_vae.cli import main
from polarized_vae.evaluation.inputs import Asked, read_job

FEATURES = ["Age", "Income (EUR)", "Debt ratio"]
RISK = {"risk": "label:risk"}
TINY = {"subspaces.*.encoder.hidden_size": 24, "decoder.hidden_size": 32, "training.learning_rate": 0.01}
QUICK = {"subspaces": RISK, "settings": TINY, "max_steps": 1, "device": "cpu", "verbose": False}


@pytest.fixture(scope="module")
def loans():
    """Risk moves income and debt, and not age."""
    rng, risk = np.random.default_rng(0), np.arange(120) % 2
    frame = pd.DataFrame(
        {
            "CustomerID": [f"{number:05}" for number in rng.permutation(120)],
            "Age": rng.integers(20, 70, 120),
            "Income (EUR)": (rng.normal(60_000, 3000, 120) - 30_000 * risk).round(),
            "Debt ratio": (rng.normal(0.2, 0.03, 120) + 0.4 * risk).round(2),
            "risk": risk,
        }
    )
    frame.loc[[1, 30, 31], "Debt ratio"] = np.nan
    return frame


@pytest.fixture(scope="module")
def folder(loans, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loans")
    loans.to_csv(folder / "loans.csv", index=False, na_rep="NA")
    train(folder / "loans.csv", out=folder / "m", **QUICK | {"max_steps": 100})
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return PolarizedVAE.from_pretrained(folder / "m", device="cpu")


@pytest.fixture
def pvae(capsys, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("loans.csv").write_bytes((folder / "loans.csv").read_bytes())

    def run(line, status=0):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), *["--model", str(folder / "m")] * (not line.startswith("inspect"))])
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return " ".join(err.split()) if status else out

    return run


def rows_of(name):
    with Path(name).open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_features_are_the_numbers_that_are_neither_labels_nor_ids(model, loans):
    assert (model.medium, list(model.features)) == ("table", FEATURES)
    assert list(train(loans.assign(n=range(1, 121), town="Ghent"), **QUICK).features) == FEATURES


@pytest.mark.parametrize("recipe", ["table", "embeddings"])
def test_features_choose_columns_even_beside_text(loans, recipe):
    noted = loans.assign(text="a note of several words")
    model = train(noted, features="debt ratio, age", recipe=recipe, **QUICK)
    assert model.features == ("Debt ratio", "Age")
    np.testing.assert_array_equal(model.erase(noted, []), loans[["Debt ratio", "Age"]])


def test_a_counterfactual_moves_what_the_label_moves_and_keeps_the_rest(model, loans):
    moved = pd.DataFrame(model.transfer(loans, to={"risk": 0}), columns=model.features)
    assert set(model.predict(moved)["risk"]) == {"0"}
    assert moved["Income (EUR)"].min() > 50_000
    assert moved.Age.corr(loans.Age) > 0.95
    assert moved.isna().equals(loans[FEATURES].isna())
    np.testing.assert_array_equal(model.transfer(loans, risk=loans), loans[FEATURES])


def test_even_an_exaggerated_row_has_the_columns_ranges_and_decimals(model, loans):
    far = pd.DataFrame(model.transfer(loans, to={"risk": 1}, strength=8), columns=model.features)
    assert (far.min() >= loans[FEATURES].min()).all()
    assert (far.max() <= loans[FEATURES].max()).all()
    assert far.equals(far.round({"Age": 0, "Income (EUR)": 0, "Debt ratio": 2}))


def test_reconstruction_fills_a_missing_cell_from_the_others(model, loans):
    low, high = (row[2] for row in model.reconstruct(loans.loc[[30, 31]]))
    assert low < 0.3 < 0.5 < high


def test_a_row_is_the_same_in_every_form(model, loans, folder):
    row, expected = loans.iloc[1], model.encode(loans)["risk"][1:2]
    numbers = row[FEATURES].to_numpy(float)
    for form in (row, dict(row), [dict(row)], loans.iloc[1:2, ::-1], numbers, f"{folder}/loans.csv#1"):
        np.testing.assert_allclose(model.encode(form)["risk"], expected, atol=1e-5)


def test_transfer_writes_one_table_with_the_inputs_names_and_ids(pvae, model, loans):
    assert pvae("transfer --input loans.csv --to risk=0 --out cf.csv") == "cf.csv\n"
    rows = rows_of("cf.csv")
    assert list(rows[0]) == [*loans, "to:risk"]
    assert [row["CustomerID"] for row in rows] == list(loans.CustomerID)
    assert (rows[0]["Age"].isdigit(), rows[1]["Debt ratio"]) == (True, "")
    np.testing.assert_array_equal(pd.read_csv("cf.csv")[FEATURES], model.transfer(loans, to={"risk": 0}))
    assert "--overwrite" in pvae("transfer --input loans.csv --to risk=0 --out cf.csv", 2)
    assert "End it in .csv" in pvae("transfer --input loans.csv --to risk=0 --out cf", 2)
    assert "replace the input" in pvae("reconstruct --input loans.csv --out loans.csv --overwrite", 2)


def test_the_other_commands_read_and_write_tables(pvae, model, loans):
    pvae("erase --subspace risk --input loans.csv --out e.parquet")
    np.testing.assert_array_equal(pd.read_parquet("e.parquet")[FEATURES], model.erase(loans, "risk"))
    pvae("sample -n 3 --out s.csv")
    assert [list(row) for row in rows_of("s.csv")] == [FEATURES] * 3
    pvae("transfer loans.csv#0 --take risk=loans.csv#3 --out one.jsonl")
    assert json.loads(Path("one.jsonl").read_text())["Income (EUR)"] < 40_000
    pvae("encode --input loans.csv --out codes.csv")
    assert list(rows_of("codes.csv")[0])[:7] == [*loans, "row", "risk_0"]
    nearest = json.loads(pvae("search loans.csv#5 --data loans.csv --subspace risk -n 1"))
    assert nearest["Income (EUR)"] == loans["Income (EUR)"][5]
    assert "Age" in pvae("inspect loans.csv --subspace risk=label:risk --features age")


def test_a_bad_cell_is_named_and_its_row_keeps_its_place(pvae):
    Path("in.csv").write_text(
        "id;Age;Income (EUR);Debt ratio\na;30;40.000,5;0,5\nb;old;1,0;0,5\nc;31;1,0;0,5\n"
    )
    assert "Line 3 has 'old' under 'Age'" in pvae(
        "transfer --input in.csv --to risk=0 --strength 0 --out o.csv", 2
    )
    assert [(row["id"], row["Age"]) for row in rows_of("o.csv")] == [("a", "30"), ("b", ""), ("c", "31")]
    assert rows_of("o.csv")[0]["Debt ratio"] == "0.5"


def test_wrong_columns_and_shapes_are_refused(model, loans):
    for given, message in [
        (loans.drop(columns="Age"), "has no column 'Age'"),
        (np.ones(2), "not a row of 3"),
    ]:
        with pytest.raises(InputError, match=message):
            model.encode(given)
    for frame, features, message in [
        (loans, ["height"], "has no column 'height'"),
        (loans.assign(Age=["old", *loans.Age[1:]]), None, "row 1: the example has 'old' under 'Age'"),
        (loans.assign(Age=np.nan), FEATURES, "'Age' has no number"),
        (loans[["CustomerID", "risk"]], None, "no numbers besides"),
    ]:
        with pytest.raises(InputError, match=message):
            train(frame, features=features, **QUICK)


def test_a_dev_row_is_left_out_of_training_under_any_id(loans, capsys):
    train(loans, dev=loans[:10].assign(CustomerID="new"), **QUICK | {"verbose": True})
    assert "Training on 110 examples" in capsys.readouterr().err


def test_a_row_with_no_numbers_is_skipped_with_a_warning(loans, capsys):
    units = pd.DataFrame([dict.fromkeys(loans, "-")])
    assert train(pd.concat([units, loans]), **QUICK).values == {"risk": ("0", "1")}
    assert "Skipped 1 rows whose features are all missing" in capsys.readouterr().err


def test_judges_see_only_the_features(folder):
    job = read_job(folder / "m", None, None, (), (), {}, Asked(), "cpu")
    assert (
        list(json.loads(job.training.examples[0])) == list(json.loads(job.held_out.examples[0])) == FEATURES
    )
