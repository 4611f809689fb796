"""An example is known by what it holds, and not by where its file lies."""

import numpy as np
import pytest
from PIL import Image

from polarized_vae import InputError, train

VECTORS = np.random.default_rng(0).normal(size=(30, 4)).astype(np.float32)
QUICK = {"max_steps": 1, "device": "cpu"}


def test_resuming_follows_moved_data_and_refuses_other_numbers(tmp_path):
    np.save(tmp_path / "a.npy", VECTORS)
    train(tmp_path / "a.npy", out=tmp_path / "run", **QUICK)
    moved, again = (tmp_path / "a.npy").rename(tmp_path / "b.npy"), {"out": tmp_path / "run", "resume": True}
    train(moved, **again, **QUICK | {"max_steps": 2})
    assert len((tmp_path / "run/metrics.jsonl").read_text().splitlines()) == 2
    np.save(moved, 2 * VECTORS)
    with pytest.raises(InputError, match="changed: the training examples"):
        train(moved, **again, **QUICK)


@pytest.mark.parametrize("in_memory", [False, True])
def test_dev_and_exclude_find_identical_vectors(in_memory, tmp_path, capsys):
    parts = {"data": VECTORS, "dev": VECTORS[:4], "exclude": VECTORS[4:10].astype(float)}
    for name in ["data"] if in_memory else parts:
        np.save(tmp_path / f"{name}.npy", parts[name])
        parts[name] = tmp_path / f"{name}.npy"
    train(**parts, **QUICK)
    assert "Training on 20 examples" in capsys.readouterr().err


def test_dev_finds_the_same_picture_in_another_format(tmp_path, capsys):
    pictures = np.random.default_rng(0).integers(0, 256, (9, 8, 8, 3), np.uint8)
    for table, suffix, count in (("data", "png", 9), ("dev", "bmp", 2)):
        names = [f"{number}.{suffix}" for number in range(count)]
        for name, pixels in zip(names, pictures, strict=False):
            Image.fromarray(pixels).save(tmp_path / name)
        (tmp_path / f"{table}.csv").write_text("\n".join(["path", *names]))
    train(tmp_path / "data.csv", dev=tmp_path / "dev.csv", **QUICK)
    assert "Training on 7 examples" in capsys.readouterr().err
