"""Sentiment, split from MiniLM's vectors of reviews and erased from them, beside LEACE. Writes README.md."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from concept_erasure import LeaceEraser

from experiments.commands import VARIANTS, experiment_parser, trained
from experiments.erasure.scoring import commonest, linear_probes, mean_cosine, mlp_probe
from experiments.results import write_page, write_result
from polarized_vae import PolarizedVAE, train
from polarized_vae.data import Corpus, corpus_from

HERE = Path(__file__).parent
_SUBSPACES = ["sentiment=label:sentiment", "topic=label:topic"]
RUNS = ("default", "no-proximity")

Change = Callable[[Corpus], np.ndarray]


def main() -> None:
    parser = experiment_parser(HERE, __doc__, RUNS)
    parser.add_argument("folder", type=Path, help="with train.csv, dev.csv and test.csv")
    arguments = parser.parse_args()
    files = [arguments.folder / f"{split}.csv" for split in ("train", "dev", "test")]
    models = {
        name: trained(arguments.runs / name, *files[:2], _SUBSPACES, VARIANTS[name], recipe="embeddings")
        for name in arguments.run or RUNS
    }
    if arguments.train_only:
        return
    whole, dev, test = map(corpus_from, files)
    first, second = (whole.select(own) for own in np.array_split(np.arange(len(whole)), 2))
    texts, model = [*whole.examples, *test.examples], next(iter(models.values()))[0]
    vectors = dict(zip(texts, model.erase(texts, []), strict=True))

    def raw(corpus: Corpus) -> np.ndarray:
        return np.array([vectors[text] for text in corpus.examples])

    def erasure(change: Change, probed: Corpus) -> dict[str, Any]:
        splits = (change(probed), probed), (erased := change(test), test)
        return linear_probes(*splits) | mlp_probe(*splits) | {"cosine": mean_cosine(raw(test), erased)}

    def leace(fitted: Corpus) -> Change:
        labels = torch.tensor([own == "positive" for own in fitted.columns["sentiment"]]).double()
        scale = raw(fitted).std(0, dtype=float)
        eraser = LeaceEraser.fit(torch.tensor(raw(fitted) / scale), labels)
        return lambda corpus: (eraser(torch.tensor(raw(corpus) / scale)).numpy() * scale).astype(np.float32)

    def ours(model: PolarizedVAE) -> Change:
        return lambda corpus: model.erase(corpus.examples, "sentiment")

    for name, (model, record) in models.items():
        codes = [(model.encode(own.examples)["sentiment"], own) for own in (whole, test)]
        scores = {"subspace": linear_probes(*codes), "erased": erasure(ours(model), whole)}
        write_result(HERE / f"results/{name}.json", record | scores)
    on_half = train(first, dev=dev, recipe="embeddings", subspaces=_SUBSPACES, max_steps=1)
    baselines = {
        "rows": {"train": len(whole), "test": len(test)},
        "commonest": commonest(test),
        "raw": erasure(raw, whole),
        "leace": erasure(leace(whole), whole),
        "halves": {
            name: erasure(change, second)
            for name, change in {"raw": raw, "leace": leace(first), "erased": ours(on_half)}.items()
        },
    }
    write_result(HERE / "results/baselines.json", baselines)
    write_page(HERE, RUNS)


if __name__ == "__main__":
    main()
