"""What a shared model folder, and the cache, say about their owner."""

import pytest

from polarized_vae import PolarizedVAE, train
from polarized_vae.data.run_record import training_data
from polarized_vae.syntax.parser import Parser, parse_cached
from polarized_vae.text.lexicon import Lexicon

PRIVATE = ["4111111111111111", "5500 0042 7731 9004", "wanda@clinic.example", "https://intra.example/payroll"]
TEXTS = [f"{who} sent {what} today." for who in ("Ada", "My aunt", "The tall clerk") for what in PRIVATE]


def contents(folder):
    return b"\n".join(file.read_bytes() for file in folder.rglob("*") if file.is_file()).decode("latin-1")


@pytest.mark.parametrize("recipe", ["general", "paper"])
def test_a_run_folder_has_no_protected_span_and_no_path(recipe, tmp_path, monkeypatch):
    (home := tmp_path / "home-of-wanda").mkdir()
    (data := home / "notes.txt").write_text("\n".join(TEXTS))
    rows = [f"{one},{other}" for one, other in zip(TEXTS[::2], TEXTS[1::2], strict=True)]
    (pairs := home / "alike.csv").write_text("\n".join(["sentence1,sentence2", *rows]))
    criterion, out = f"pairs:{pairs}", tmp_path / "run"
    train(data, recipe=recipe, subspaces={"content": criterion}, out=out, max_steps=1, verbose=False)

    stored = contents(out)
    assert '"clerk"' in stored and "frequent words" in stored
    assert not [word for word in ("41111", '"7731"', "wanda", "clinic", "payroll") if word in stored]
    assert training_data(out)[0] == [data]
    assert PolarizedVAE.from_pretrained(out).config.subspaces["content"].criterion == criterion

    monkeypatch.setenv("PVAE_CACHE", str(tmp_path / "another-user"))
    assert training_data(out) == ([], {})
    assert PolarizedVAE.from_pretrained(out).config.subspaces["content"].criterion == "pairs:alike.csv"


def test_the_cache_keeps_no_words_and_drops_what_the_first_release_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("PVAE_CACHE", str(tmp_path))
    (tmp_path / "trees").mkdir()
    (tmp_path / "trees" / f"{'0' * 32}.safetensors").write_text("(NNP Wanda)")
    texts = ["Wanda can't pay (she's ill).", "Wanda\u00a0owes -LRB- 4111.", ""]
    lexicon: Lexicon = PolarizedVAE.from_pretrained("english")._medium.codec
    for _ in range(2):
        assert parse_cached(texts) == list(map(str, Parser.load().parse(texts)))
        cached, fresh = lexicon.encode_corpus(texts), lexicon.encode(texts)
        assert cached.token_features["word"].tolist() == fresh.token_features["word"][:-1].tolist()
    assert "(NP" in contents(tmp_path) and "Wanda" not in contents(tmp_path)
