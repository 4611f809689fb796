from pathlib import Path

import numpy as np
import pytest

from polarized_vae import Decoding, InputError, PolarizedVAE

MODELS = Path(__file__).parents[1] / "fixtures/models"
RAW = Decoding(rank=False, protect=False)
TEXTS = ["the soup was good .", "the tea was cold and bad .", "we liked it ."]


@pytest.mark.parametrize("name", ["paper", "general", "strong"])
def test_decoding_what_was_encoded_is_the_reconstruction(name):
    model = PolarizedVAE.from_pretrained(MODELS / name)
    words = {"words_from": TEXTS} if model.config.copied else {}
    assert model.decode(model.encode(TEXTS), decoding=RAW, **words) == model.reconstruct(TEXTS, decoding=RAW)
    assert model.decode(model.encode([]), **dict.fromkeys(words, ())) == []


def test_arithmetic_and_one_code_for_all():
    model = PolarizedVAE.from_pretrained(MODELS / "vectors")
    examples = model.sample(3, decoding=Decoding(seed=0))
    a, b, taken = model.encode(examples), model.encode(examples[:1]), model.subspaces[-1]
    same = model.decode({name: b[name] - b[name] + a[name] for name in reversed(a)})
    np.testing.assert_allclose(same, model.reconstruct(examples), atol=1e-5)
    swapped = model.transfer(examples, **{taken: examples[:1]})
    np.testing.assert_allclose(model.decode(a | {taken: b[taken][0]}), swapped, atol=1e-5)


def test_an_output_that_does_not_end_is_refused():
    model = PolarizedVAE.from_pretrained(MODELS / "paper")
    with pytest.raises(InputError, match=r"row 0 does not end within 1 words.*max_words"):
        model.decode(model.encode(TEXTS), decoding=Decoding(max_words=1))


def test_a_copying_decoder_needs_words():
    model = PolarizedVAE.from_pretrained(MODELS / "general")
    with pytest.raises(InputError, match="Pass words_from="):
        model.decode(model.encode(TEXTS))
    with pytest.raises(InputError, match="3 codes have 2 texts"):
        model.decode(model.encode(TEXTS), words_from=TEXTS[:2])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda codes: codes["syntax"], "a dict with the keys"),
        (lambda codes: {"syntax": codes["syntax"]}, "no codes for 'semantics'"),
        (lambda codes: codes | {"sintax": 0}, "Did you mean 'syntax'"),
        (lambda codes: codes | {"syntax": codes["syntax"][:, 1:]}, "shape"),
        (lambda codes: codes | {"syntax": codes["syntax"][:2]}, "2 for 'syntax'"),
        (lambda codes: codes | {"syntax": codes["syntax"] * np.nan}, "finite"),
        (lambda codes: codes | {"syntax": "text"}, "not an array"),
    ],
)
def test_bad_codes_are_refused(change, message):
    model = PolarizedVAE.from_pretrained(MODELS / "paper")
    with pytest.raises(InputError, match=message):
        model.decode(change(model.encode(TEXTS)))
