import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from polarized_vae.config import MiningConfig
from polarized_vae.criteria import IndexLists, NothingMined, mine
from polarized_vae.criteria.mining.bleu import Bleu
from polarized_vae.criteria.mining.ngrams import ngrams_of
from polarized_vae.data import Corpus

SACREBLEU = BLEU(effective_order=True, tokenize="none")


def reference_bleu(a, b):
    return (SACREBLEU.sentence_score(a, [b]).score + SACREBLEU.sentence_score(b, [a]).score) / 2


def spell(words):
    return " ".join(f"w{word}" for word in words)


def test_bleu_equals_sacrebleu_averaged_over_both_directions():
    rng = np.random.default_rng(0)
    lengths = np.arange(30) % 12
    words = IndexLists(np.cumsum([0, *lengths]), rng.integers(4, size=lengths.sum()))
    everyone, bleu = np.arange(30), Bleu(ngrams_of(words), lengths)
    expected = np.array(
        [[reference_bleu(spell(words[a]), spell(words[b])) for b in everyone] for a in everyone]
    )
    assert bleu.crossed(everyone, everyone[5:]) == pytest.approx(expected[:, 5:])
    assert bleu.paired(everyone.repeat(30), np.tile(everyone, 30)) == pytest.approx(expected.ravel())


def test_positives_and_negatives_keep_to_their_thresholds_in_any_case_and_punctuation():
    rng = np.random.default_rng(0)
    texts = list(dict.fromkeys(spell(rng.integers(7, size=rng.integers(3, 9))) for _ in range(30)))
    typed = [text.upper() + "." if index % 2 else text for index, text in enumerate(texts)]
    relation = mine("overlap", Corpus(typed), MiningConfig(alike=24, unlike=11))
    scores = np.array([[reference_bleu(a, b) for b in texts] for a in texts])
    everyone = np.arange(len(texts))
    assert (relation.unlike(everyone, everyone) == (scores <= 11)).all()
    assert scores[relation.positives.contains(everyone, everyone)].min() >= 24


def test_a_near_copy_is_found_among_thousands_that_share_a_stock_opening():
    rng = np.random.default_rng(0)
    originals = rng.integers(3000, size=(1500, 5))
    copies = np.column_stack([originals[:, :-1], rng.integers(3000, size=1500)])
    corpus = Corpus(
        [f"a man in a {spell(words)} {end}" for end, rows in enumerate((originals, copies)) for words in rows]
    )
    positives = mine("overlap", corpus, MiningConfig(alike=50, unlike=40, positives=1)).positives
    assert (positives.draw(np.arange(1500), rng) == np.arange(1500, 3000)).mean() > 0.99


def test_where_few_share_a_phrase_the_rest_take_their_nearest_by_words_unless_a_threshold_is_set():
    rng = np.random.default_rng(0)
    originals = rng.integers(5000, size=(200, 10))
    kin = np.column_stack([originals[:, 2::-1], rng.integers(5000, size=(200, 7))])
    kin[:20, :9] = originals[:20, :9]
    corpus, everyone = Corpus([spell(words) for words in (*originals, *kin)]), np.arange(400)
    strict, relation = (mine("overlap", corpus, MiningConfig(alike=alike)) for alike in (20, None))
    assert np.count_nonzero(strict.positives.counts) == 40
    assert not strict.remarks
    assert "Only 10% of examples" in relation.remarks[0]
    assert relation.positives[0].tolist() == strict.positives[0].tolist()
    positive = relation.positives.contains(everyone, everyone)
    assert positive[everyone, (everyone + 200) % 400].mean() > 0.97
    assert not ((positive | positive.T) & relation.unlike(everyone, everyone)).any()


def test_where_all_share_a_phrase_the_least_alike_are_negatives_unless_a_threshold_is_set():
    dishes, verdicts = ("soup", "fish", "cake"), ("good", "cold", "late")
    corpus = Corpus([f"i must say the {dish} was {verdict}" for dish in dishes for verdict in verdicts])
    relation, everyone = mine("overlap", corpus, MiningConfig()), np.arange(9)
    assert sorted(relation.positives[0]) == [1, 2, 3, 6]
    assert relation.unlike(everyone, everyone)[0, [4, 5, 7, 8]].all()
    assert "Nearly all examples share phrases" in relation.remarks[0]
    with pytest.raises(NothingMined, match="no negatives"):
        mine("overlap", corpus, MiningConfig(alike=20))
