from types import SimpleNamespace

import pytest

from polarized_vae import Candidate, PolarizedVAE
from polarized_vae.cli import main
from polarized_vae.jobs import documents, paraphrasing, table_job


@pytest.fixture(scope="session")
def quick_folder(train_small, tmp_path_factory):
    train_small(out=(folder := tmp_path_factory.mktemp("quick")))
    return folder


@pytest.fixture(scope="session")
def model(quick_folder):
    return PolarizedVAE.from_pretrained(quick_folder, device="cpu")


@pytest.fixture
def rewriter(monkeypatch):
    """Replaces the model's rewrites with those of `rewrites`, and notes the texts that it is given."""
    script = SimpleNamespace(seen=[], rewrites=lambda text: [f"Well, {text}", f"{text} Truly.", f"So {text}"])

    def answer(text, count):
        script.seen.append(text)
        found = [Candidate(own, 0.9, {}, [], [], 0.9) for own in script.rewrites(text)[:count]]
        return found or [Candidate(text, 0.0, {}, [], [], 1.0, "It has none.")]

    def paraphrase(_, texts, *, count, **options):
        script.options = options
        return [answer(text, count) if text.strip() else [] for text in texts]

    monkeypatch.setattr(PolarizedVAE, "paraphrase", paraphrase)
    return script


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(table_job.TableJob, "CHARACTERS", 40)
    monkeypatch.setattr(paraphrasing._RewritingJob, "CHARACTERS", 40)
    monkeypatch.setattr(documents, "SEARCH_CHARACTERS", 40)


@pytest.fixture
def pvae(capsys, quick_folder, tmp_path, monkeypatch):
    """Runs a command in a scratch folder, with a small model unless it names another."""
    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *more, *["--model", str(quick_folder)] * ("--model" not in command)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run
