from types import SimpleNamespace

import pytest
import torch

from polarized_vae.support.errors import InputError
from polarized_vae.syntax import training
from polarized_vae.syntax.parser import MAX_WORDS, Parser
from polarized_vae.syntax.scoring import score_trees
from polarized_vae.syntax.training import train_parser
from polarized_vae.syntax.tree import read_tree


def same_weights(a, b):
    return all(map(torch.equal, a.network.parameters(), b.network.parameters()))


def test_a_saved_parser_handles_unseen_sentences_of_its_treebanks_language(toy_treebank, tmp_path):
    unseen = toy_treebank[:20]
    train_parser(toy_treebank[20:], epochs=12).save(tmp_path)
    scores = score_trees(unseen, Parser.load(tmp_path).parse(" ".join(tree.words()) for tree in unseen))
    assert (scores.f1, scores.tagging) == (100, 100)


def test_the_seed_decides_the_weights(toy_treebank):
    first, again, other = (train_parser(toy_treebank[:8], epochs=1, seed=seed) for seed in (1, 1, 2))
    assert same_weights(first, again)
    assert not same_weights(first, other)


def test_the_epoch_that_is_best_on_dev_is_kept(toy_treebank, monkeypatch):
    def trained(*dev_scores):
        scores = iter(dev_scores)
        monkeypatch.setattr(training, "score_trees", lambda *_: SimpleNamespace(f1=next(scores)))
        return train_parser(toy_treebank[:8], toy_treebank[8:10], epochs=2)

    last = train_parser(toy_treebank[:8], epochs=2)
    assert same_weights(trained(50, 90), last)
    assert not same_weights(trained(90, 50), last)


def test_the_time_limit_ends_training(toy_treebank, capsys):
    train_parser(toy_treebank[:8], epochs=5, max_minutes=1e-9)
    assert capsys.readouterr().err.count("Epoch") == 1


def test_an_empty_tree_is_counted_and_an_over_long_one_is_refused(toy_treebank, caplog):
    train_parser([toy_treebank[0], read_tree("(ROOT)")], epochs=1)
    assert "Left out 1 training trees" in caplog.text
    with pytest.raises(InputError, match=r"begins 'mika.*has 251 words"):
        train_parser([toy_treebank[0], read_tree("(ROOT" + " (N mika)" * (MAX_WORDS + 1) + ")")])


def test_a_treebank_without_words_is_refused():
    with pytest.raises(InputError, match="No training tree"):
        train_parser([read_tree("(ROOT (NP (DT) (NN)))")])


@pytest.mark.parametrize("limit", [{"epochs": 0}, {"max_minutes": 0}])
def test_training_for_no_time_is_refused(toy_treebank, limit):
    with pytest.raises(InputError, match="above 0"):
        train_parser(toy_treebank, **limit)
