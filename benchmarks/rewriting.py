"""The default model against its own backbone under `transformers.generate`, and against `import torch`."""

import operator
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.memory import peak_gigabytes
from benchmarks.timing import seconds, side_by_side
from polarized_vae import PolarizedVAE
from polarized_vae.data import corpus_from
from polarized_vae.support.streaming import SEARCH_CHARACTERS, sized_chunks
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.forms import FORMS
from polarized_vae.text.pretrained.generation import Job, generate
from polarized_vae.text.pretrained.proposals import likely_forms
from polarized_vae.text.pretrained.sentences import token_ids

CANDIDATES, BATCH = 4, 16
_PVAE = [sys.executable, "-m", "polarized_vae"]
_PARAPHRASE = [*_PVAE, "paraphrase", "-n", "1", "--device", "cpu"]
_SENTENCE = "If the parcel has not arrived by Friday, please let me know."


def speed(file: Path, every: int = 1) -> dict[str, Any]:
    """On every `every`-th sentence of the file."""
    from benchmarks.plain_decoding import CTranslate2Decoder, PlainDecoder  # it imports transformers

    start = _start()  # first, since a cold process gets its memory more slowly beside the loaded baselines
    texts, model = corpus_from(file).examples[::every], PolarizedVAE.from_pretrained(device="cpu")
    decoder = model._network.decoder
    model.paraphrase(_SENTENCE, count=1)  # opens the graphs
    plain = PlainDecoder(decoder)
    with tempfile.TemporaryDirectory() as folder:
        decoders: dict[str, Callable[[list[Job]], list[str]]] = {
            "ours": lambda jobs: [own.text for own in generate(decoder, jobs)],
            "generate": partial(plain.decode, batch=BATCH),
        }
        if find_spec("ctranslate2"):
            decoders["ctranslate2"] = partial(CTranslate2Decoder(plain, Path(folder)).decode, batch=BATCH)
        return {
            "sentences": len(texts),
            "decoding": _decoding(decoders, _jobs(decoder, texts, CANDIDATES)),
            "paraphrase": _paraphrase(model, texts, partial(plain.decode, _jobs(decoder, texts, 1), 1)),
            "start": start,
            "growth": _growth(texts, Path(folder, "rows.txt")),
        }


def _jobs(decoder: PretrainedDecoder, texts: list[str], count: int) -> list[Job]:
    """A rewording and the likeliest other forms of each, sorted so that the baselines pad little."""
    places, sources = decoder.places.detach(), token_ids(decoder.tokenizer, texts)
    jobs = [
        Job(source, places[FORMS.index(form)])
        for source, forms in zip(sources, likely_forms(decoder, texts), strict=True)
        for form in ["reworded", *forms][:count]
    ]
    return sorted(jobs, key=lambda job: len(job.source))


def _decoding(decoders: dict[str, Callable[[list[Job]], list[str]]], jobs: list[Job]) -> dict[str, Any]:
    outputs: dict[str, list[str]] = {}
    for decode in decoders.values():
        decode(jobs[:1])
    times = side_by_side(
        {name: lambda name=name: outputs.update({name: decoders[name](jobs)}) for name in decoders}, 1
    )
    same = sum(map(operator.eq, outputs["ours"], outputs["generate"]))
    if same < len(jobs) / 2:  # 8-bit rounding changes only a few
        raise RuntimeError(f"The baseline writes only {same} of our {len(jobs)} candidates, so it is none.")
    return {
        "candidates": len(jobs),
        "seconds": times,
        "words": {name: sum(len(text.split()) for text in own) for name, own in outputs.items()},
        "same_outputs": same,
        "times_as_fast": {name: times["generate"] / own for name, own in times.items() if name != "generate"},
    }


def _paraphrase(model: PolarizedVAE, texts: list[str], loop: Callable[[], object]) -> dict[str, Any]:
    chunks = sized_chunks(texts, len, SEARCH_CHARACTERS)  # as the command has them
    times = {
        "ours": seconds(lambda: [model.paraphrase(own, count=1) for own in chunks]),
        "loop": seconds(loop),
    }
    return {"seconds": times, "times_as_fast": times["loop"] / times["ours"]}


def _start() -> dict[str, Any]:
    commands = {
        "import_torch": [sys.executable, "-c", "import torch"],
        "one_sentence": [*_PARAPHRASE, _SENTENCE],
        "help": [*_PVAE, "--help"],
    }
    run = partial(subprocess.run, capture_output=True, check=True)
    run(commands["one_sentence"])  # converts the graphs, if this is their first use
    times = side_by_side({name: partial(run, own) for name, own in commands.items()}, 3)
    ratios = {name: times[name] / times["import_torch"] for name in ("one_sentence", "help")}
    return {"seconds": times, "times_as_long": ratios}


def _growth(texts: list[str], file: Path) -> dict[str, Any]:
    """A tenth of the sentences, and those ten times over. The times include the start."""
    few, runs = texts[::10], []
    for rows in (few, few * 10):
        file.write_text("\n".join(rows) + "\n", encoding="utf-8")
        start = time.perf_counter()
        peak = peak_gigabytes([*_PARAPHRASE, "--input", str(file)])
        runs.append({"rows": len(rows), "seconds": time.perf_counter() - start, "gigabytes": peak})
    small, large = runs
    return {"runs": runs, "ratios": {key: large[key] / small[key] for key in ("seconds", "gigabytes")}}
