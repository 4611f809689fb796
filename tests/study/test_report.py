import csv
import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from polarized_vae import InputError
from polarized_vae.study import study_report
from polarized_vae.study.ballots import Ballot, TieBallot
from polarized_vae.study.example import QUESTIONS
from polarized_vae.study.export import as_text

RED, GREEN, BLUE = "sys-red", "sys-green", "sys-blue"


def shares(study, question="meaning"):
    return [result["share"] for result in study_report(study)["questions"][question]["systems"].values()]


def test_a_share_counts_majorities_not_votes_and_only_rated_examples(new_study, cast):
    study = new_study(4)
    cast(study, 1, "meaning", RED, RED, RED, GREEN, GREEN)
    cast(study, 2, "meaning", RED, RED, BLUE, GREEN)
    cast(study, 3, "meaning", *[GREEN] * 5)
    assert shares(study) == pytest.approx([2 / 3, 1 / 3, 0])
    assert shares(study, "syntax") == [None] * 3


def test_a_changed_vote_replaces_the_first(new_study, cast):
    study = new_study()
    cast(study, 1, "meaning", RED)
    cast(study, 1, "meaning", BLUE)
    assert (shares(study), len(study.votes())) == ([0, 0, 1], 1)


def test_identical_outputs_are_one_choice_and_split_their_win(new_study, cast):
    study = new_study({RED: ["Same."], GREEN: ["Other."], BLUE: ["Same."]})
    (example,) = Ballot(study, "rater-1").contents()["examples"]
    assert sorted(example["questions"]["meaning"]["outputs"]) == ["Other.", "Same."]
    cast(study, 1, "meaning", RED, BLUE, BLUE, GREEN, GREEN)
    assert (shares(study), study_report(study)["ties"]) == ([0.5, 0, 0.5], [])


def test_a_tie_is_split_until_broken_and_opens_again_when_its_outputs_change(new_study, cast):
    study = new_study(1)
    organiser, outputs = TieBallot(study), study.examples[1].outputs
    cast(study, 1, "meaning", RED, RED, GREEN, GREEN, BLUE)
    tie = {"example": 1, "question": "meaning", "between": [[GREEN], [RED]], "winners": []}
    assert (shares(study), study_report(study)["ties"]) == ([0.5, 0.5, 0], [tie])

    for question, system in (("meaning", BLUE), ("syntax", RED)):
        with pytest.raises(InputError, match="not tied"):
            organiser.vote(1, question, outputs[system])
    kappa = study_report(study)["questions"]["meaning"]["kappa"]
    organiser.vote(1, "meaning", outputs[GREEN])
    assert (shares(study), study_report(study)["ties"]) == ([0, 1, 0], [tie | {"winners": [GREEN]}])
    assert study_report(study)["questions"]["meaning"]["kappa"] == kappa

    cast(study, 1, "meaning", BLUE)
    assert shares(study) == [0, 0.5, 0.5]
    cast(study, 1, "meaning", BLUE, BLUE)
    assert shares(study) == [0, 0, 1]


def test_the_reports_kappa_is_that_of_statsmodels_on_the_exported_votes(
    new_study, outputs_for, cast, pvae_study
):
    outputs, rng = outputs_for(8), np.random.default_rng(0)
    outputs[BLUE][:3] = outputs[RED][:3]
    study = new_study(outputs)
    for number in study.examples:
        for question in QUESTIONS:
            cast(study, number, question, *rng.choice(study.systems, 5, p=rng.dirichlet([0.5] * 3)))
    report = json.loads(pvae_study("report study.sqlite --json --csv votes.csv").out)
    votes = pd.read_csv("votes.csv")
    assert len(votes) == 8 * 3 * 5
    assert f"{RED} & {BLUE}" in set(votes.system)
    for question, own in votes.groupby("question"):
        table, _ = aggregate_raters(
            own.pivot(index="example", columns="rater", values="system").to_numpy(str)
        )
        assert report["questions"][question]["kappa"] == pytest.approx(fleiss_kappa(table))
        assert sum(shares(study, question)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("votes", "note"),
    [
        ([], "Nobody has voted yet"),
        ([RED], "No kappa for meaning: no example has votes from two raters"),
        ([RED, RED], "No kappa for meaning: every vote went to one system"),
        ([RED, GREEN], "Raters who have not finished: 5 of 5"),
    ],
)
def test_a_report_says_what_it_cannot_give_and_holds_no_link(
    new_study, cast, pvae_study, tmp_path, votes, note
):
    study = new_study()
    cast(study, 1, "meaning", *votes)
    printed = pvae_study("report study.sqlite --html out/report.html --csv votes.csv").out
    as_json = pvae_study("report study.sqlite --json").out
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert note in printed
    assert note in page
    json.loads(as_json, parse_constant=pytest.fail)
    everything = printed + as_json + page + (tmp_path / "votes.csv").read_text(encoding="utf-8")
    assert not any(token in everything for token in (study.organiser_token, *study.raters().values()))


def test_a_formula_stays_text_in_every_column_of_the_csv(new_study, cast, pvae_study, tmp_path):
    study = new_study(
        {"@one": ["=1+1"], "two": ['Crème, "a";=1+1']}, [("+1+1", "-1+1")], raters=["=2+2", "b"]
    )
    cast(study, 1, "meaning", "@one", "two")
    pvae_study("report study.sqlite --csv votes.csv")
    with (tmp_path / "votes.csv").open(encoding="utf-8-sig", newline="") as file:
        _, first, second = csv.reader(file)
    assert first[:-1] == ["'=2+2", "1", "1", "meaning", "'@one", "'=1+1", "'+1+1", "'-1+1"]
    assert second[4:6] == ["two", 'Crème, "a";=1+1']


@pytest.mark.parametrize("cell", ["\t1", "\r1", "\n=1", "  =1+1", "＝1+1"])
def test_hidden_starts_of_a_formula_are_marked_too(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize(
    "flags", ["--csv study.sqlite", "--html study.sqlite", "--html .", "--html x --csv x"]
)
def test_an_export_never_lands_on_the_study_or_on_the_other_export(new_study, pvae_study, flags):
    path = new_study().path
    before = path.read_bytes()
    assert pvae_study(f"report study.sqlite {flags}").status == 2
    assert path.read_bytes() == before
