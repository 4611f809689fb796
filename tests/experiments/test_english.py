import json

import pytest

from experiments.english import pages
from experiments.english.ablations import ABLATIONS, ablation_config
from experiments.english.challenges import (
    is_right_passive,
    keeps_negation,
    keeps_roles,
    read_challenge,
    score_challenges,
    survives,
)
from experiments.results import read_results
from polarized_vae import PolarizedVAE
from polarized_vae.config import Config
from polarized_vae.recipes import resolve_config


@pytest.mark.parametrize("page", pages.PAGES)
def test_the_committed_pages_are_what_the_committed_results_give(page):
    assert pages.render(pages.PAGES[page]) == page.read_text(encoding="utf-8")


def test_the_bundled_model_and_the_ablations_were_trained_as_the_recipe_now_says():
    bundled = PolarizedVAE.from_pretrained("english").config
    stored = json.loads((pages.RESULTS / "training.json").read_text())["config"]
    assert bundled == resolve_config("strong", settings={"training.validate_every": 1000}).as_when_stored(
        stored
    )
    assert bundled == Config.from_stored(stored)
    results = read_results(pages.RESULTS / "ablations")
    assert results.keys() == ABLATIONS.keys()
    unused = {"training": {"epochs"}}  # max_steps replaces it
    for name, result in results.items():
        trained = Config.parse(result["config"])
        assert trained.model_dump(exclude=unused) == ablation_config(name).model_dump(exclude=unused)
    assert ablation_config("balanced").subspaces == bundled.subspaces


def test_names_roles_and_negation_survive(monkeypatch):
    monkeypatch.setattr(
        "experiments.english.challenges.read_challenge", lambda name: read_challenge(name)[::5]
    )
    scores = score_challenges(PolarizedVAE.from_pretrained("english", device="cpu"))
    shares = {name: found["kept"] / found["sentences"] for name, found in scores.items()}
    assert shares["names"] >= 0.95
    assert shares["roles"] >= 0.9
    assert shares["negation"] >= 0.9


@pytest.mark.parametrize(
    ("output", "right"),
    [
        ("There is a dog chasing a cat.", True),
        ("The cat was chased by the big dog.", True),
        ("The cat chased the dog.", False),
        ("The dog was chased by the cat.", False),
        ("The dog is being chased near the cat.", False),
        ("The cat is chasing by the dog.", False),
        ("The dog and the cat are chasing.", False),
        ("The dog chased.", False),
    ],
)
def test_the_check_of_roles_passes_only_what_is_right(output, right):
    assert keeps_roles(output, "dog", "cat", ["chas"]) == right


def test_the_checks_of_names_and_negation_can_fail():
    assert [survives("37", text) for text in ("Buy 37.", "Buy 370.", "Buy 1,37 now")] == [True, False, False]
    passives = ("The cat was chased by a dog.", "The dog chased the cat.", "The dog was chased by a cat.")
    assert [is_right_passive(text, "dog", "cat", ["chas"]) for text in passives] == [True, False, False]
    assert not survives("Ishaan", "ishaan runs.")
    outputs = ("He is not here.", "He is here.", "Nobody is not here.")
    assert [keeps_negation("He isn't here.", output) for output in outputs] == [True, False, False]
