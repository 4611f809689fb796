import json

import numpy as np
import pytest

from polarized_vae import InputError, PolarizedVAE
from polarized_vae.arrays import CODECS
from polarized_vae.model.hub import BUNDLED
from polarized_vae.model.media import medium_of
from polarized_vae.recipes import resolve_config


def saved(folder, seed, **settings):
    config = resolve_config("vectors", settings=settings)
    codec = CODECS["vectors"].fit(list(np.random.default_rng(seed).normal(size=(5, 3))), config)
    PolarizedVAE(config, codec, medium_of(config, codec).network()).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "arrays.json"])
def test_a_file_of_another_model_or_a_cut_one_is_named(tmp_path, name):
    own, other = saved(tmp_path / "own", 0), saved(tmp_path / "other", 1, **{"decoder.hidden_size": 8})
    whole = (own / name).read_bytes()
    for content in ((other / name).read_bytes(), whole[:-9], b"", b"[]"):
        (own / name).write_bytes(content)
        with pytest.raises(InputError, match=f"cannot be opened: .*{name}"):
            PolarizedVAE.from_pretrained(own)


WIDE = {"encoder": {"embedding_size": 4096, "hidden_size": 4096}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"decoder": {"hidden_size": 10**9}}, "less than or equal to 4096"),
        ({"subspaces": {"a": WIDE, "b": WIDE}}, "limit is 250,000,000"),
        ({"subspaces": {f"s{number}": {} for number in range(33)}}, "at most 32"),
        ({"text": {"vocabulary_size": 10**6}}, "limit is 250,000,000"),
        ({"medium": "images"}, "does not suit images"),
    ],
)
def test_a_stored_configuration_is_checked_before_anything_is_built(tmp_path, change, message):
    (tmp_path / "config.json").write_text(
        json.dumps(json.loads((BUNDLED["english"] / "config.json").read_text()) | change)
    )
    with pytest.raises(InputError, match=rf"config\.json cannot be used.*{message}"):
        PolarizedVAE.from_pretrained(tmp_path)


def test_large_examples_count_towards_the_size_of_a_model():
    config = resolve_config("vectors", settings={"decoder.hidden_size": 4096})
    with pytest.raises(InputError, match="limit is 250,000,000"):
        medium_of(config, CODECS["vectors"].fit([np.ones(65_536)], config)).network()


def test_a_tokenizer_with_other_words_is_refused(tmp_path):
    PolarizedVAE.from_pretrained("english").save_pretrained(tmp_path)
    file = tmp_path / "tokenizer.json"
    file.write_bytes(file.read_bytes().replace(b'"dog"', b'"dgo"'))
    with pytest.raises(InputError, match=r"its tokenizer\.json is .*from another model"):
        PolarizedVAE.from_pretrained(tmp_path)


def test_weights_that_are_not_numbers_are_refused(tmp_path):
    file = saved(tmp_path, 0) / "model.safetensors"
    file.write_bytes(file.read_bytes()[:-4] + b"\xff" * 4)
    with pytest.raises(InputError, match=r"its model\.safetensors is"):
        PolarizedVAE.from_pretrained(tmp_path)
