"""Graded similarity on the STS benchmark, beside TF-IDF and a pretrained encoder. Writes README.md."""

from pathlib import Path

from experiments.commands import VARIANTS, experiment_parser, trained
from experiments.results import write_page, write_result
from experiments.stsb.scoring import score_model, score_tfidf
from polarized_vae.data import corpus_from

HERE = Path(__file__).parent
_SUBSPACES = ["semantics=score:score", "form=length"]
RUNS = {  # the subspaces, the variant and the recipe
    "default": (_SUBSPACES, "default", None),
    "no-proximity": (_SUBSPACES, "no-proximity", None),
    "pretrained": (_SUBSPACES[:1], "default", "embeddings"),
    "pretrained-no-proximity": (_SUBSPACES[:1], "no-proximity", "embeddings"),
}


def main() -> None:
    parser = experiment_parser(HERE, __doc__, RUNS)
    parser.add_argument("folder", type=Path, help="with train.csv, dev.csv and test.csv")
    arguments = parser.parse_args()
    files = [arguments.folder / f"{split}.csv" for split in ("train", "dev", "test")]
    models = {
        name: trained(arguments.runs / name, *files[:2], subspaces, VARIANTS[variant], files[2:], recipe)
        for name, (subspaces, variant, recipe) in RUNS.items()
        if name in (arguments.run or RUNS)
    }
    if arguments.train_only:
        return
    whole, dev, test = map(corpus_from, files)
    train, scored = whole.without([*dev.examples, *test.examples]), {"dev": dev, "test": test}
    for name, (model, record) in models.items():
        scores = {split: score_model(model, corpus) for split, corpus in scored.items()}
        write_result(HERE / f"results/{name}.json", record | scores)
    scores = {split: score_tfidf(train, corpus) for split, corpus in scored.items()}
    pairs = {
        name: len(corpus.pairs) for name, corpus in {"released": whole, "train": train, **scored}.items()
    }
    write_result(HERE / "results/tfidf.json", {"pairs": pairs, **scores})
    write_page(HERE, RUNS)


if __name__ == "__main__":
    main()
