"""The bundled model, as a user meets it."""

import pytest

from polarized_vae import Decoding, InputError, PolarizedVAE
from polarized_vae.model.hub import BUNDLED
from polarized_vae.syntax.parser import Parser
from polarized_vae.syntax.templates import fits, read_template
from polarized_vae.syntax.words import split_words

TEXT = "A little girl is feeding the ducks in the park."
PASSIVE, EXISTENTIAL = "The parcel was weighed by a clerk.", "There is a kettle boiling on the stove."


@pytest.fixture(scope="module")
def english():
    return PolarizedVAE.from_pretrained("english", device="cpu")


def test_it_is_within_25_megabytes():
    assert 1e6 < sum(file.stat().st_size for file in BUNDLED["english"].iterdir()) <= 25e6


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(rank=False), Decoding(beam=4)])
def test_a_passive_keeps_who_does_what(english, decoding):
    first, second = english.transfer(
        ["The boy pushed the girl.", "The girl pushed the boy."], syntax=PASSIVE, decoding=decoding
    )
    assert first.startswith("The girl was pushed by") and first.endswith("boy.")
    assert second.startswith("The boy was pushed by") and second.endswith("girl.")


def test_unseen_names_and_numbers_come_through_as_typed(english):
    (output,) = english.transfer("A man is selling 4,096 iPods in Zürichberg.", syntax=EXISTENTIAL)
    assert output.startswith("There is a man")
    assert {"4,096", "iPods", "Zürichberg"} <= set(split_words(output))


@pytest.mark.parametrize(
    ("text", "passive"),
    [
        ("The board postponed the meeting.", "The meeting was postponed by the board."),
        ("The auditor is scrutinizing the accounts.", "The accounts are scrutinized by the auditor."),
        ("Thandeka met the mayor.", "The mayor was met by Thandeka."),
    ],
)
def test_verbs_and_names_that_training_never_saw_make_a_passive(english, text, passive):
    assert english.transfer(text, syntax=PASSIVE) == [passive]


def test_paraphrases_move_whole_phrases_and_keep_agreement(english):
    sold, built = english.paraphrase(["Marta sold 12 paintings in Lisbon.", "Two children build a hut."])
    assert {"In Lisbon, Marta sold 12 paintings.", "12 paintings were sold by Marta in Lisbon."} <= {
        candidate.text for candidate in sold
    }
    assert not [candidate.text for candidate in built if "children builds" in candidate.text]


def test_meaning_wins_when_the_exemplar_cannot_hold_it(english):
    (output,) = english.transfer("Wilhelmina did not give 212 apples to Przemek.", syntax="Dogs bark.")
    assert {"Wilhelmina", "not", "212", "apples", "Przemek"} <= set(split_words(output))


def test_a_name_gets_no_article_from_the_exemplar(english):
    outputs = english.transfer(
        "Ingrid is selling 40 melons at the market.", syntax="In a hut, a cook stirs two pots."
    )
    assert outputs == ["At the market, Ingrid sells 40 melons."]


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        ("A man is wearing clothes.", "A man is wearing a clothes."),
        ("A man is walking to the car.", "A man is walking to the."),
        ("There are men swimming.", "There are man swimming."),
        ("A bearded fisherman is repairing a net.", "A fisherman bearded is a repairing net."),
    ],
)
def test_a_broken_sentence_is_more_awkward_than_its_sound_form(english, sound, broken):
    decoder = english._network.decoder
    of_sound, of_broken = decoder.awkwardness(decoder.lexicon.encode([sound, broken])).tolist()
    assert of_sound < of_broken


def test_a_long_sentence_does_not_dilute_a_fault(english):
    decoder, more = (
        english._network.decoder,
        " while a woman in a red shirt is sitting on a bench in the park",
    )
    texts = [f"A man is wearing {words}{end}." for end in ("", more) for words in ("clothes", "a clothes")]
    short, short_broken, long, long_broken = decoder.awkwardness(decoder.lexicon.encode(texts)).tolist()
    assert long_broken - long > 0.7 * (short_broken - short) > 0


def test_a_larger_meaning_weight_keeps_more_words(english):
    text = "A tall man in a red coat is walking his dog along the river."
    loose, tight = (
        english.candidates(text, syntax="A bird sings.", count=1, decoding=Decoding(meaning_weight=weight))[
            0
        ][0]
        for weight in (1, 20)
    )
    assert loose.dropped
    assert tight.dropped == tight.added == []


def test_candidates_are_distinct_ranked_and_say_what_they_changed(english):
    found, blank = english.candidates([TEXT, ""], syntax="A bird sings.", count=12)
    assert (len({candidate.text.lower() for candidate in found}), blank) == (12, [])
    assert [candidate.score for candidate in found] == sorted((each.score for each in found), reverse=True)
    assert english.transfer(TEXT, syntax="A bird sings.") == [found[0].text]
    for candidate in found:
        words = split_words(candidate.text.lower())
        for word in ("little", "girl", "ducks", "park"):
            assert (word in candidate.dropped) == (word not in words)
        assert {word.lower() for word in candidate.added} <= set(words)


def test_an_output_does_not_depend_on_the_rest_of_its_batch(english):
    texts = [TEXT, "Nobody came.", "Three cooks are slicing onions in a crowded kitchen."]
    assert english.transfer(texts, syntax=EXISTENTIAL) == [
        english.transfer(text, syntax=EXISTENTIAL)[0] for text in texts
    ]


def test_paraphrases_differ_from_the_text_and_from_each_other(english):
    (found,) = english.paraphrase(TEXT, count=5)
    assert len({TEXT, *(candidate.text for candidate in found)}) == 6
    assert found[0].dropped == found[0].added == []


@pytest.mark.parametrize("template", ["(S (PP) (,) (NP) (VP) (.))", "(S (NP (EX)) (VP) (.))", "(NP)"])
def test_a_paraphrase_follows_its_template(english, template):
    best = english.paraphrase(TEXT, template=template)[0][0]
    assert fits(read_template(template), next(Parser.load().parse([best.text])))
    assert {"girl", "ducks"} <= set(split_words(best.text))


def test_a_template_that_nothing_fits_is_refused_with_some_that_do(english):
    with pytest.raises(InputError, match=r"one such as: \(S \(NP\) \(VP\)"):
        english.paraphrase(TEXT, template="(S (XYZ))")


@pytest.mark.parametrize("text", ["?", "Go", "<unk> </s>", "狗 追 猫", "🙂 🙂", "A MAN RUNS.", "la " * 100])
def test_odd_input_gets_an_output(english, text):
    (output,) = english.transfer(text, syntax=EXISTENTIAL)
    assert output.strip()
    assert "<unk>" not in output or "<unk>" in text
    assert english.paraphrase(text, count=1)[0]


def test_samples_and_interpolations_are_varied_sentences(english):
    samples = english.sample(40, decoding=Decoding(seed=0))
    path = english.interpolate(TEXT, "Two men are repairing an old truck.", steps=6)
    assert (path[0], len(set(samples)) > 35, len(set(path)) > 3) == (TEXT, True, True)
    trees = Parser.load().parse(samples + path)
    assert sum(tree.children[0].label in ("S", "NP") for tree in trees) >= 44


def test_each_subspace_finds_its_own_kind_of_neighbour(english):
    corpus = ["There is a girl feeding ducks.", "A tall clerk is folding the towels in the shop."]
    nearest = {name: english.search(TEXT, corpus, subspace=name)[0][0].position for name in english.subspaces}
    assert nearest == {"semantics": 0, "syntax": 1}


def test_a_saved_copy_keeps_the_credits_and_the_outputs(english, tmp_path):
    english.save_pretrained(tmp_path)
    assert "CC BY-SA" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert PolarizedVAE.from_pretrained(tmp_path, device="cpu").paraphrase(TEXT) == english.paraphrase(TEXT)
