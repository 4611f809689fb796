"""How reading and mining grow with the corpus. Each size runs in a new process, with an empty cache."""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.memory import peak_gigabytes
from polarized_vae.config import MiningConfig
from polarized_vae.criteria import mine
from polarized_vae.data import corpus_from

SIZES = (25_000, 250_000)
ROUNDS, ENOUGH_SECONDS = 5, 40  # one timing of half a second is mostly noise
CRITERIA = ("entailment", "overlap", "tree", "length")


def growth(train_file: Path) -> dict[str, Any]:
    """`tree` includes parsing every sentence."""
    results: dict[str, Any] = {criterion: {} for criterion in CRITERIA}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _write_first(train_file, 2000, scratch / "warm-up.jsonl")
        for size in SIZES:
            _write_first(train_file, size, scratch / "corpus.jsonl")
            for criterion in CRITERIA:
                command = [sys.executable, "-m", "benchmarks.mining", criterion, name]
                peak = peak_gigabytes(command, {"PVAE_CACHE": str(scratch / f"{criterion}-{size}")})
                results[criterion][size] = json.loads((scratch / "result.json").read_text()) | {
                    "gigabytes": peak
                }
    for sizes in results.values():
        sizes["ratio"] = sizes[SIZES[1]]["seconds"] / sizes[SIZES[0]]["seconds"]
    return results


def _write_first(source: Path, sentences: int, target: Path) -> None:
    """The first pairs of `source` that hold this many distinct sentences, without their trees."""
    corpus, seen = corpus_from([source]), set()
    with target.open("w", encoding="utf-8") as file:
        for left, right, label in zip(
            corpus.pairs.left, corpus.pairs.right, corpus.pairs.labels, strict=True
        ):
            if len(seen) >= sentences:
                break
            seen |= {left, right}
            row = {
                "sentence1": corpus.examples[left],
                "sentence2": corpus.examples[right],
                "gold_label": label,
            }
            print(json.dumps(row), file=file)


def _measure(criterion: str, scratch: Path) -> None:
    # Imports and compiling would pad the small size's time, and flatter the ratio.
    mine(criterion, corpus_from([scratch / "warm-up.jsonl"]), MiningConfig())
    times: list[float] = []
    while len(times) < ROUNDS and sum(times) < ENOUGH_SECONDS:
        os.environ["PVAE_CACHE"] = tempfile.mkdtemp(dir=scratch)
        start = time.perf_counter()
        corpus = corpus_from([scratch / "corpus.jsonl"])
        mine(criterion, corpus, MiningConfig())
        times.append(time.perf_counter() - start)
    result = {"sentences": len(corpus), "seconds": statistics.median(times), "rounds": len(times)}
    (scratch / "result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    _measure(sys.argv[1], Path(sys.argv[2]))
