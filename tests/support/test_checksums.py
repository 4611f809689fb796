import shutil

import numpy as np
import pytest

from polarized_vae import InputError, PolarizedVAE
from polarized_vae.model.hub import BUNDLED
from polarized_vae.support.cache import cached
from polarized_vae.syntax import folder as parser_folder
from polarized_vae.syntax.parser import Parser


def zero_the_end(file):
    file.write_bytes(file.read_bytes()[:-400] + bytes(400))


def test_zeroed_weights_are_refused(tmp_path):
    PolarizedVAE.from_pretrained("english").save_pretrained(tmp_path / "saved")
    for folder in (tmp_path / "saved", shutil.copytree(BUNDLED["english"], tmp_path / "copied")):
        zero_the_end(folder / "model.safetensors")
        with pytest.raises(InputError, match=r"model\.safetensors is cut short, damaged"):
            PolarizedVAE.from_pretrained(folder)


def test_a_zeroed_parser_is_refused(tmp_path):
    Parser.load().save(tmp_path / "saved")
    for folder in (tmp_path / "saved", shutil.copytree(parser_folder.BUNDLED, tmp_path / "copied")):
        zero_the_end(folder / parser_folder.WEIGHTS)
        with pytest.raises(InputError, match="is damaged"):
            Parser.load(folder)


def test_a_zeroed_cache_entry_is_computed_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    calls = []

    def compute():
        calls.append(1)
        return {"ones": np.ones((20, 10)), "none": np.zeros((0, 3), bool)}

    for _ in range(2):
        cached("kind", "key", compute)
    assert len(calls) == 1
    zero_the_end(*(tmp_path / "kind").iterdir())
    assert cached("kind", "key", compute)["ones"].all()
    assert len(calls) == 2
