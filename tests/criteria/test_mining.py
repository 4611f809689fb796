import numpy as np
import pytest

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import CRITERIA, NothingMined, mine
from polarized_vae.data import Corpus, Pairs, grammar_corpus
from polarized_vae.support.errors import InputError

SETTINGS = {
    "entailment": MiningConfig(positives=3),
    "overlap": MiningConfig(positives=3),
    "tree": MiningConfig(positives=3, alike=0, unlike=5),
    "length": MiningConfig(positives=3, alike=0, unlike=2),
}


@pytest.fixture(scope="module")
def corpus():
    """The grammar's dev set and a shouted copy of it, each sentence paired with its own copy."""
    dev = grammar_corpus(small=True).dev
    own = list(range(len(dev)))
    left, right = [*dev.pairs.left, *own], [*dev.pairs.right, *(index + len(dev) for index in own)]
    texts = dev.examples + [text.upper()[:-1] + "!" for text in dev.examples]
    return Corpus(texts, {"tree": dev.columns["tree"] * 2}, Pairs.of(left, right, ["entailment"] * len(left)))


@pytest.mark.parametrize("name", SETTINGS)
def test_self_and_variants_are_neither_positive_nor_negative_and_positives_are_not_negative(corpus, name):
    relation = mine(name, corpus, SETTINGS[name])
    everyone, half = np.arange(len(corpus)), len(corpus) // 2
    positive, unlike = relation.positives.contains(everyone, everyone), relation.unlike(everyone, everyone)
    assert relation.positives.counts.max() == 3
    assert not (positive | unlike)[everyone[:, None] % half == everyone % half].any()
    assert not ((positive | positive.T) & unlike).any()


@pytest.mark.parametrize("name", SETTINGS)
def test_mining_afresh_gives_the_same_positives(corpus, name, tmp_path, monkeypatch):
    first = mine(name, corpus, SETTINGS[name])
    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    assert mine(name, corpus, SETTINGS[name]).positives.indices.tolist() == first.positives.indices.tolist()


@pytest.mark.parametrize("name", SETTINGS)
def test_a_single_example_mines_nothing(corpus, name):
    with pytest.raises(NothingMined, match=f"'{name}' found no positives"):
        mine(name, corpus.select([0]), SETTINGS[name])


@pytest.mark.parametrize("name", ["entailment", "tree"])
def test_the_cache_is_used_until_content_or_settings_change(corpus, name, tmp_path, monkeypatch):
    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    searches, search = [], CRITERIA[name].search
    monkeypatch.setattr(CRITERIA[name], "search", lambda *args: searches.append(1) or search(*args))
    pairs = corpus.pairs
    relabelled = Pairs.of(pairs.left, pairs.right, ["neutral", *pairs.labels[1:]])
    for count, data, settings in [
        (1, corpus, SETTINGS[name]),
        (1, corpus.select(range(len(corpus))), SETTINGS[name]),
        (2, corpus, SETTINGS[name].model_copy(update={"positives": 2})),
        (3, Corpus(corpus.examples, {"tree": corpus.columns["tree"][::-1]}, relabelled), SETTINGS[name]),
        (4, Corpus(["New.", *corpus.examples[1:]], corpus.columns, pairs), SETTINGS[name]),
    ]:
        mine(name, data, settings)
        assert len(searches) == count


def test_drawn_negatives_are_uniform_over_the_valid_ones():
    texts = ["a b c d", "e f g h", "i", "j k l m n o p", "q r s t u v w x"]
    relation = mine("length", Corpus.from_texts(texts), MiningConfig(unlike=5))
    drawn = relation.draw_negatives(np.array([0] + [2] * 2000), 2, np.random.default_rng(0))
    assert drawn[0].tolist() == [-1, -1]
    assert np.bincount(drawn[1:].ravel()) == pytest.approx([0, 0, 0, 2000, 2000], rel=0.1)


def test_none_mines_nothing_without_complaint(corpus):
    assert not mine("none", corpus, MiningConfig()).positives.counts.any()


@pytest.mark.parametrize(
    ("criterion", "settings", "error", "message"),
    [
        ("lenght", {}, InputError, "Did you mean 'length'"),
        ("length:3", {}, InputError, "takes no argument"),
        ("mood", {}, InputError, "For a column, write 'label:mood'. Choose from: label:COLUMN"),
        ("score:", {}, InputError, "Write it as 'score:COLUMN'"),
        ("length", {"alike": 4}, InputError, r"alike \(4\) must be below mining.unlike \(4\)"),
        ("overlap", {"alike": 0.5}, InputError, "must be above"),
        ("length", {"unlike": 30}, NothingMined, "no negatives.*Lower.*mining.unlike"),
        ("overlap", {"alike": 99}, NothingMined, "no positives.*Lower.*mining.alike"),
    ],
)
def test_a_mistake_is_refused_with_its_mend(corpus, criterion, settings, error, message):
    with pytest.raises(error, match=message):
        mine(criterion, corpus, MiningConfig(**settings))
