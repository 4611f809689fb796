import numpy as np
import pytest
import soundfile
from PIL import Image

from polarized_vae import train

RATE = 8000
TINY = {
    "subspaces.*.encoder": {"embedding_size": 8, "hidden_size": 24},
    "decoder": {"kind": "mlp", "hidden_size": 32},
    "training": {"batch_size": 16, "learning_rate": 0.01, "kl_anneal_steps": 20},
}


def vector(first, second, rng):
    return np.r_[np.full(3, 100.0 * first), np.full(3, 0.01 * second)] + rng.normal(0, [3] * 3 + [0.0003] * 3)


def picture(first, second, rng):
    """A bar at the left or the right, in red or blue."""
    pixels = rng.integers(0, 20, (7, 10, 3), np.uint8)
    pixels[:, 5 * first : 5 * first + 5, 2 * second] = 230
    return pixels


def tone(first, second, rng):
    """Low or high, and short or long."""
    times = np.arange(RATE * (1 + second) // 10) / RATE
    return 0.3 * np.sin(2 * np.pi * (400, 1600)[first] * times) + rng.normal(0, 0.002, len(times))


KINDS = {
    "vectors": (vector, ".npy", np.save),
    "images": (picture, ".png", lambda path, pixels: Image.fromarray(pixels).save(path)),
    "audio": (tone, ".wav", lambda path, samples: soundfile.write(path, samples, RATE)),
}


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """For each medium: files named FIRST_SECOND_TAKE, their table.csv, and a tiny model in `model`."""
    made = {}
    for medium, (make, suffix, save) in KINDS.items():
        made[medium] = folder = tmp_path_factory.mktemp(medium)
        rng, lines = np.random.default_rng(0), ["path,first,second"]
        for first, second, take in np.ndindex(2, 2, 10):
            save(folder / (name := f"{first}_{second}_{take}{suffix}"), make(first, second, rng))
            lines.append(f"{name},{'ab'[first]},{'xy'[second]}")
        (folder / "table.csv").write_text("\n".join(lines))
        subspaces = {"first": "label:first", "second": "label:second"}
        usual = {"max_steps": 120, "device": "cpu", "verbose": False}
        train(folder / "table.csv", subspaces=subspaces, settings=TINY, out=folder / "model", **usual)
    return made
