import json

import pytest
import torch

from polarized_vae.cli import main
from polarized_vae.config import Config
from polarized_vae.data.table import Asked
from polarized_vae.evaluation.inputs import read_job
from polarized_vae.evaluation.pipeline import own_criteria
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.media import medium_of
from polarized_vae.text.vocabulary import Vocabulary
from polarized_vae.training.run_folder import RunFolder

TRANSFER_KEYS = {"bleu_text", "bleu_syntax", "ted_text", "ted_syntax", "delta_bleu", "delta_ted", "delta_gm"}


@pytest.fixture
def pvae_evaluate(capsys, write_pairs, sentences):
    pairs = write_pairs(sentences[:40], sentences[40:80], sentences[80:120])

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["evaluate", "--input", str(pairs), "--no-guards", *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def copies(sentences, tmp_path):
    (tmp_path / "copies.txt").write_text("\n".join(sentences[:40]))
    return tmp_path / "copies.txt"


@pytest.fixture
def untrained_run(sentences, tmp_path):
    """A run folder with three subspaces, which names train.txt as its data."""
    small = {"size": 4, "encoder": {"embedding_size": 8, "hidden_size": 8}}
    config = Config.parse(
        {
            "subspaces": {
                "semantics": {**small, "criterion": "entailment"},
                "syntax": {**small, "criterion": "length", "mining": {"alike": 0}},
                "rest": small,
            },
            "decoder": {"embedding_size": 8, "hidden_size": 8, "max_words": 6},
        }
    )
    torch.manual_seed(0)
    vocabulary = Vocabulary.fit(sentences[:200], config.text)
    PolarizedVAE(config, vocabulary, medium_of(config, vocabulary).network()).save_pretrained(
        tmp_path / "run"
    )
    (tmp_path / "train.txt").write_text("\n".join(sentences[200:300]))
    RunFolder(tmp_path / "run").record_sources([tmp_path / "train.txt"])
    return tmp_path / "run"


def test_json_is_one_object_with_the_transfer_scores_at_its_top(pvae_evaluate, copies):
    status, out, _ = pvae_evaluate("--outputs", copies, "--json")
    results = json.loads(out)
    assert status == 0
    assert results.keys() >= results["intervals"].keys() == TRANSFER_KEYS | {"bleu_reference"}
    assert (results["bleu_text"], results["ted_text"], results["delta_gm"]) == (100, 0, 0)


def test_tables_show_guards_beside_delta_gm_and_what_was_left_out(pvae_evaluate, copies):
    _, out, _ = pvae_evaluate("--outputs", copies)
    assert all(part in out for part in ("ΔGM", "Repeats", "Left out fluency", "Signature: BLEU|nrefs:1"))


def test_a_short_outputs_file_exits_2(pvae_evaluate, copies):
    copies.write_text("One line.\n")
    status, out, err = pvae_evaluate("--outputs", copies)
    assert (status, out) == (2, "")
    assert "40 pairs" in err


def test_a_run_folder_is_scored_against_its_own_training_text(lmplz, pvae_evaluate, untrained_run):
    results = json.loads(pvae_evaluate("--model", untrained_run, "--json")[1])
    assert results["forward_perplexity"]["samples"] > results["forward_perplexity"]["real"]
    assert len(results["latents"]["correlations"]) == 3
    assert list(results["leak"]["auc"]["entailment"]) == ["semantics", "syntax", "rest"]


def test_training_text_that_has_gone_costs_only_forward_perplexity(pvae_evaluate, untrained_run, tmp_path):
    (tmp_path / "train.txt").unlink()
    status, out, _ = pvae_evaluate("--model", untrained_run, "--json")
    assert status == 0
    assert "--train-data" in json.loads(out)["left_out"]["forward perplexity"]


def test_a_models_criteria_are_probed_with_its_own_thresholds(untrained_run):
    assert own_criteria(PolarizedVAE.from_pretrained(untrained_run))["length"].alike == 0


def test_a_runs_own_data_is_read_as_in_training_and_a_received_path_is_not_followed(untrained_run, tmp_path):
    (data := tmp_path / "data.csv").write_text("text,title\nThe long body.,Café news\n", "cp1252")
    (held_out := tmp_path / "test.csv").write_text("text,title\nAnother body.,Other news\n")
    folder = RunFolder(untrained_run)
    folder.reading = {"text_column": "title", "encoding": "cp1252", "header": None}
    folder.record_sources([data])

    def read():
        return read_job(untrained_run, None, None, (), held_out, {}, Asked(), "cpu")

    assert (read().training.examples, read().held_out.examples) == (["Café news"], ["Other news"])
    (untrained_run / "run.json").write_text(json.dumps({"data": [str(held_out)]}))
    assert read().training is None
