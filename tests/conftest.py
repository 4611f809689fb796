from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PVAE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def corpora():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def small_grammar():
    from polarized_vae.data import grammar_corpus

    return grammar_corpus(small=True)


@pytest.fixture(scope="session")
def train_small(small_grammar):
    """Trains a narrow network on the small grammar corpus, in seconds."""
    from polarized_vae import train

    narrow = {
        "subspaces.*.encoder": {"hidden_size": 32},
        "subspaces.semantics": {"weight": 30, "kl_weight": 0.03, "negatives": 3, "margin": 0.5},
        "decoder.hidden_size": 64,
        "training.batch_size": 32,
        "training.learning_rate": 0.01,
        "training.validate_every": 900,
    }

    def run(settings=None, **arguments):
        usual = {
            "recipe": "demo",
            "dev": small_grammar.dev,
            "max_steps": 6,
            "device": "cpu",
            "verbose": False,
        }
        return train(small_grammar.train, settings=narrow | (settings or {}), **usual | arguments)

    return run


@pytest.fixture(scope="session")
def model_folder(train_small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train_small({"training.final_learning_rate": 0.001}, max_steps=900, out=folder)
    return folder
