import json
import sys

import pytest
import torch

from polarized_vae.evaluation import score_guards
from polarized_vae.evaluation.metrics import fluency, guards, meaning
from polarized_vae.evaluation.metrics.content import measure_content

TEXTS = ["A man is riding a horse on the beach.", "Two children play with a red ball."]
EXEMPLARS = ["The woman sells fresh bread.", "There is an old car in the garage."]


@pytest.mark.parametrize(
    ("text", "output", "precision", "recall", "repeats"),
    [
        ("The dog chased the cat.", "a CAT was chased by a dog", 1, 1, 0),
        ("The dog chased the cat.", "The dog’s asleep!", 1 / 2, 1 / 3, 0),
        ("The dog chased the cat.", "The dog chased the dog.", 1, 2 / 3, 1),
        ("A dog chased a dog.", "The dog chased the dog.", 1, 1, 0),
        ("A dog barks.", "A bird and a bird.", 0, 0, 1),
        ("A dog barks.", "", 0, 0, 0),
        ("It is.", "It is.", 1, 1, 0),
        ("not open for two days", "open for six days", 2 / 3, 2 / 4, 0),
        ("It won’t open.", "It will not open.", 1, 1, 0),
        ("The bin is empty.", "The bin is full.", 1 / 2, 1 / 2, 0),
    ],
)
def test_content_words_are_kept_added_or_repeated(text, output, precision, recall, repeats):
    measures = {name: values[0] for name, values in measure_content([text], [output]).items()}
    assert measures == pytest.approx(
        {"content_precision": precision, "content_recall": recall, "repeats": repeats}
    )


@pytest.fixture
def nothing_remembered(monkeypatch, tmp_path):
    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    for module in (fluency, meaning):
        monkeypatch.setattr(module, "_load", module._load.__wrapped__)


def test_without_the_extra_the_guards_that_need_it_are_left_out(nothing_remembered, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "transformers", None)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    scores = score_guards(TEXTS, EXEMPLARS, TEXTS)
    assert scores["outputs"] == {"content_precision": 1, "content_recall": 1, "repeats": 0}
    assert list(scores["left_out"]) == ["fluency", "meaning"]
    assert all('pip install ".[eval]"' in reason for reason in scores["left_out"].values())
    assert "Left out fluency" in caplog.text


def test_a_model_that_cannot_be_downloaded_is_left_out(nothing_remembered, monkeypatch):
    transformers = pytest.importorskip("transformers")

    def unreachable(*_, **__):
        raise OSError("No connection.")

    monkeypatch.setattr(transformers.AutoTokenizer, "from_pretrained", unreachable)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "huggingface.co in reach" in score_guards(TEXTS, EXEMPLARS, TEXTS)["left_out"]["fluency"]


def test_perplexity_is_the_language_models_own_loss(guard_models):
    tokenizer, model = fluency._load("auto")
    sentences = [*TEXTS, "Hi", *EXEMPLARS, "The man buys stale cake."]
    for sentence, ours in zip(sentences, fluency.perplexities(sentences), strict=True):
        ids = tokenizer(tokenizer.bos_token + sentence, return_tensors="pt")["input_ids"].to(model.device)
        with torch.no_grad():
            assert ours == pytest.approx(model(ids, labels=ids).loss.exp().item(), rel=1e-3)


def test_word_salad_is_caught_beside_the_real_inputs(guard_models):
    salad = ["horse a riding beach the man horse on.", "ball red with children ball a play."]
    scores = json.loads(json.dumps(score_guards(TEXTS, EXEMPLARS, salad)))
    assert scores["outputs"]["perplexity"] > 5 * scores["text"]["perplexity"]
    assert scores["outputs"]["repeats"] == 1
    assert scores["text"]["cosine_text"] == pytest.approx(1, abs=1e-5)
    assert scores["outputs"]["cosine_text"] > 0.7 > 0.3 > scores["outputs"]["cosine_syntax"]
    assert scores["text"]["cosine_syntax"] == pytest.approx(scores["syntax"]["cosine_text"])


def test_the_end_of_a_long_text_counts(guard_models, monkeypatch):
    start = "The children play with a red ball. " * 32  # all that the model of meaning reads at once
    same, other = meaning.embeddings([start, start + "Interest rates fell again in March. " * 40])
    assert same @ other < 0.9
    halves = fluency.perplexities(["The dog runs.", "Ball red a with"])
    monkeypatch.setattr(fluency._load("auto")[1].config, "n_positions", 4)
    assert fluency.perplexities(["The dog runs.Ball red a with"]) == pytest.approx(
        halves.prod() ** 0.5, rel=1e-3
    )


def test_empty_outputs_get_the_worst_scores(guard_models):
    outputs = score_guards(TEXTS, EXEMPLARS, ["", " "])["outputs"]
    assert (outputs["perplexity"], outputs["cosine_text"], outputs["content_precision"]) == (50257, 0, 0)


def test_the_inputs_are_measured_once_for_all_systems(nothing_remembered, monkeypatch):
    measured = []
    monkeypatch.setattr(
        guards, "perplexities", lambda column, device: measured.append(column) or torch.ones(2).numpy()
    )
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    score_guards(TEXTS, EXEMPLARS, ["a", "b"])
    score_guards(TEXTS, EXEMPLARS, ["c", "d"])
    assert measured == [["a", "b"], TEXTS, EXEMPLARS, ["c", "d"]]
