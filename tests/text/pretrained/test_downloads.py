import huggingface_hub
import pytest
from huggingface_hub.errors import LocalEntryNotFoundError

from polarized_vae import InputError, PolarizedVAE
from polarized_vae.text.pretrained.downloads import fetch


def test_offline_and_not_downloaded_is_refused_and_never_replaced_by_the_small_model(monkeypatch, caplog):
    def offline(*arguments, **options):
        raise LocalEntryNotFoundError("no network")

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments, **options: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(InputError, match=r"pvae download.*--model english\."):
        PolarizedVAE.from_pretrained()
    assert "Downloading facebook/bart-base" in caplog.text


def test_a_folder_without_weights_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no config\.json"):
        fetch(str(tmp_path), "is needed")
