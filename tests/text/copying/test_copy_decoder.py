from dataclasses import replace

import numpy as np
import pytest
import torch

from polarized_vae.config import DecoderConfig, EncoderConfig, MemoryConfig, TextConfig
from polarized_vae.syntax.token_features import Kind
from polarized_vae.text.copying.decoder import CopyDecoder
from polarized_vae.text.copying.memory import Memory
from polarized_vae.text.copying.memory_kernels import NONE
from polarized_vae.text.copying.spelling import spell
from polarized_vae.text.encoder import ENCODERS
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.sequences import BOUNDARY
from polarized_vae.text.verbs import FORMS, verb_forms

SENTENCES = [
    "The dog chased the cat.",
    "A cat is chasing a small dog in the park.",
    "There is a man riding an old horse.",
    "The horse was ridden by a man.",
    "A man rides a horse.",
    "Young dogs chase cats.",
]


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.fit(SENTENCES, TextConfig(min_count=1))


def new_decoder(lexicon, kind="lstm", **memory):
    torch.manual_seed(0)
    config = DecoderConfig(kind=kind, embedding_size=12, hidden_size=16, dropout=0)
    return CopyDecoder(config, MemoryConfig(**memory), 5, lexicon).eval()


def tokens_of(lexicon, target, copies):
    copied = len(lexicon) + copies * FORMS + target.token_features["form"][: len(copies)]
    return np.where(copies == NONE, target.ids[: len(copies)], copied).tolist()


@pytest.mark.parametrize("kind", ["lstm", "transformer"])
@pytest.mark.parametrize("coverage", [True, False])
@torch.no_grad()
def test_writing_step_by_step_gives_the_likelihood_that_training_uses(lexicon, kind, coverage):
    decoder, codes = new_decoder(lexicon, kind, coverage=coverage), torch.randn(3, 5)
    texts = [SENTENCES[1], SENTENCES[3], SENTENCES[0]]
    sources, targets = lexicon.encode([SENTENCES[0], SENTENCES[2], SENTENCES[4]]), lexicon.encode(texts)
    memory = decoder.remember(sources)
    copies = memory.align(sources, targets)
    stepwise = []
    for row, text in enumerate(texts):
        tokens = tokens_of(lexicon, lexicon.encode([text]), copies[row, : targets.lengths[row]])
        state, total = decoder.start(codes[[row]], memory.select([row])), 0
        for token, following in zip([BOUNDARY, *tokens], [*tokens, BOUNDARY], strict=True):
            scores, state = decoder.step(torch.tensor([token]), state)
            total -= float(scores[0, following])
        stepwise.append(total)
    assert (copies != NONE).any()
    assert decoder.surprise(codes, targets, memory, copies).tolist() == pytest.approx(stepwise, rel=1e-4)


@torch.no_grad()
def test_the_order_of_the_memory_changes_nothing(lexicon):
    decoder, codes = new_decoder(lexicon), torch.randn(1, 5)
    source, target = lexicon.encode([SENTENCES[1]]), lexicon.encode([SENTENCES[0]])
    memory = decoder.remember(source)
    order = np.random.default_rng(0).permutation(memory.present.shape[1])
    moved = {
        name: getattr(memory, name)[:, order] for name in ("places", "present", "forms", "features", "verbs")
    }
    heads = np.append(order.argsort(), NONE)[memory.heads[:, order]]
    shuffled = replace(memory, **moved, heads=heads, links=memory.links[:, [0, *1 + order]][:, :, order])
    copies = memory.align(source, target)
    torch.testing.assert_close(
        decoder.surprise(codes, target, shuffled, np.append(order.argsort(), NONE)[copies]),
        decoder.surprise(codes, target, memory, copies),
    )


@pytest.mark.parametrize("coverage", [True, False])
@torch.no_grad()
def test_coverage_forbids_copying_a_word_twice(lexicon, coverage):
    decoder = new_decoder(lexicon, coverage=coverage)
    state = decoder.start(torch.zeros(1, 5), decoder.remember(lexicon.encode([SENTENCES[0]])))
    dog = len(lexicon) + 1 * FORMS
    scores, _ = decoder.step(torch.tensor([dog]), state)
    assert bool(scores[0, dog].exp() == 0) == coverage


def test_a_copied_word_keeps_its_spelling_and_a_verb_takes_its_form(lexicon):
    source = lexicon.encode(["Ólafur rides 1,250 horses."])
    name, ridden, number = (len(lexicon) + slot * FORMS + form for slot, form in ((0, 0), (1, 4), (2, 0)))
    tokens = [lexicon.id_of("the"), number, lexicon.id_of("was"), ridden, lexicon.id_of("by"), name]
    assert spell(tokens, lexicon, source, np.arange(5)) == "The 1,250 was ridden by Ólafur"


@pytest.mark.parametrize(
    ("text", "slot", "expected"),
    [
        ("A man met Ottilie Brandt.", 3, "Ottilie"),
        ("Tamsyn rides a horse.", 0, "Tamsyn"),
        ("A man met her.", 3, "Her"),
        ("A man crossed the Nile.", 4, "The Nile"),
        ("A man likes Thai food.", 3, "The Thai"),
        ("A man likes horses.", 3, "The horses"),
    ],
)
def test_a_name_or_pronoun_gets_no_article_that_it_did_not_have(lexicon, text, slot, expected):
    source = lexicon.encode([text])
    tokens = [lexicon.id_of("the"), len(lexicon) + slot * FORMS + source.token_features["form"][slot]]
    assert spell(tokens, lexicon, source, np.arange(source.lengths[0])) == expected


def test_a_first_capital_marks_a_name_only_if_the_word_is_not_a_common_one(lexicon):
    read = lexicon.encode(["Young man rides a horse.", "Tamsyn rides a horse."])
    assert read.token_features["kind"][read.starts].tolist() == [Kind.CONTENT, Kind.NAME]


def test_verb_forms_come_from_counts_and_the_irregular_list():
    counts = {
        ("jumps", "VBZ"): 3,
        ("jumping", "VBG"): 9,
        ("jumped", "VBN"): 1,
        ("rides", "VBZ"): 2,
        ("jump", "NN"): 5,
    }
    verbs = verb_forms(counts)
    assert ["", "jumps", "jumping", "jumped", "jumped"] in verbs
    assert ["ride", "rides", "", "rode", "ridden"] in verbs


def test_noise_drops_and_adds_words_and_withholds_some_memories(lexicon):
    sources = lexicon.encode(SENTENCES * 40)

    def sizes(noise):
        return Memory.of(sources, lexicon.verbs.ids, MemoryConfig(), noise).present.sum(1)

    clean, noisy = sizes(None), sizes(np.random.default_rng(0))
    assert clean.all()
    assert (noisy > clean).any()
    assert ((noisy > 0) & (noisy < clean)).any()
    assert 0.1 < np.mean(noisy == 0) < 0.3


@pytest.mark.parametrize(
    ("kind", "same", "different"),
    [
        ("bag", "The cat chased the dog.", "The man chased the cat."),
        ("structure", "A man rides a horse.", "The horse was ridden by a man."),
    ],
)
def test_an_encoder_is_blind_to_what_it_should_not_see(lexicon, kind, same, different):
    encoder = ENCODERS[kind](EncoderConfig(embedding_size=8, hidden_size=8), len(lexicon))
    own, alike, unlike = encoder(lexicon.encode([SENTENCES[0], same, different]))
    torch.testing.assert_close(own, alike)
    assert not torch.allclose(own, unlike, atol=1e-3)
