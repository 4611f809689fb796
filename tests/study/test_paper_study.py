import pytest

from experiments.snli import Snli
from experiments.study import __main__ as command
from experiments.study import preparing
from polarized_vae import PolarizedVAE
from polarized_vae.study import Study
from polarized_vae.study.ballots import Ballot
from polarized_vae.web import hosting
from tests.experiments.test_reproduce import write_as_released


def test_one_command_serves_four_systems_and_later_the_same_study(
    small_grammar, tmp_path, monkeypatch, capsys
):
    corpus = small_grammar.train
    for split, part in {"train": range(120, len(corpus)), "dev": range(20), "test": range(20, 120)}.items():
        write_as_released(corpus.select(part), tmp_path / f"snli_1.0_{split}.jsonl")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(preparing, "PAIRS", 3)
    monkeypatch.setattr(hosting, "run", lambda *_: None)

    def start(snli):
        with pytest.raises(SystemExit) as stop:
            command.main([snli, "--steps=1", "--port", "0", "--public-url", "http://lab.test"])
        assert stop.value.code == 0
        return capsys.readouterr().out.splitlines()

    links = start(".")
    study = Study("runs/study/steps-1-seed-0/study.sqlite")
    assert (study.systems, len(links)) == (["standard", "dss-vae", "polarized", "bundled"], 5)
    example = study.examples[1]
    assert example.text == Snli(tmp_path).transfer_pairs("test").texts[example.pair - 1]
    assert [example.outputs["bundled"]] == PolarizedVAE.from_pretrained().transfer(
        example.text, syntax=example.syntax
    )

    Ballot(study, "rater-1").vote(1, "meaning", example.outputs["bundled"])
    assert start("no-longer-needed") == links
    assert len(study.votes()) == 1
