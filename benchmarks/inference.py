"""Using a model on many inputs."""

import operator
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.memory import peak_gigabytes
from benchmarks.timing import side_by_side
from experiments.snli import Snli
from polarized_vae import PolarizedVAE, train

PAIRS, MODEL_STEPS = 2000, 300
FEW_LINES, MANY_LINES = 50_000, 1_000_000


def model_folder(snli: Snli, given: Path | None) -> Path:
    """A briefly trained `paper` model serves if none is given: all that matters is that its sentences end."""
    folder = given or Path("runs/benchmark")
    if not given:
        sources = {"dev": snli.file("dev"), "exclude": snli.file("test")}
        train(snli.file("train"), recipe="paper", max_steps=MODEL_STEPS, out=folder, resume=True, **sources)
    return folder


def transfer(snli: Snli, folder: Path) -> dict[str, Any]:
    model = PolarizedVAE.from_pretrained(folder)
    sentences = np.random.default_rng(0).permutation(snli.corpus("dev").examples).tolist()
    texts, exemplars = sentences[:PAIRS], sentences[-PAIRS:]
    outputs = {}

    def together() -> None:
        outputs["together"] = model.transfer(texts, syntax=exemplars)

    def one_at_a_time() -> None:
        outputs["alone"] = [model.transfer(a, syntax=b)[0] for a, b in zip(texts, exemplars, strict=True)]

    together()
    times = side_by_side({"together": together, "one_at_a_time": one_at_a_time}, rounds=3)
    return {
        "pairs": PAIRS,
        "seconds": times,
        "ratio": times["one_at_a_time"] / times["together"],
        "same_outputs": sum(map(operator.eq, *outputs.values())),
    }


def encode(snli: Snli, folder: Path) -> dict[str, Any]:
    """Peak memory of `pvae encode`, in a process of its own."""
    sentences, peaks = snli.corpus("train").examples, {}
    with tempfile.TemporaryDirectory() as scratch:
        for lines in (FEW_LINES, MANY_LINES):
            path = Path(scratch) / "lines.txt"
            path.write_text(
                "".join(f"{text}\n" for text in islice(cycle(sentences), lines)), encoding="utf-8"
            )
            arguments = ["encode", "--model", str(folder), "--input", str(path), "--subspace", "syntax"]
            peaks[lines] = peak_gigabytes([sys.executable, "-m", "polarized_vae", *arguments])
    return {"peak_gigabytes": peaks, "ratio": peaks[MANY_LINES] / peaks[FEW_LINES]}
