"""Sentiment transfer on Yelp, with two subspaces and with three. Writes README.md."""

from pathlib import Path
from typing import Any

from experiments.commands import VARIANTS, experiment_parser, trained
from experiments.results import write_page, write_result
from experiments.yelp.scoring import Scorer
from polarized_vae import PolarizedVAE

HERE = Path(__file__).parent
_TWO = ["content=overlap", "sentiment=label:sentiment"]
RUNS = {
    f"{count}-{variant}": (subspaces, settings)
    for count, subspaces in (("two", _TWO), ("three", [*_TWO, "length=length"]))
    for variant, settings in VARIANTS.items()
}

# Sentences written for the page, before any output was seen.
_SHOWN = {
    "the noodles were cold and our waiter was rude .": "positive",
    "i will never bring my car to this garage again .": "positive",
    "we waited an hour and nobody apologized .": "positive",
    "lovely little bakery with friendly owners and fresh bread .": "negative",
    "the dentist was gentle and explained everything .": "negative",
    "my kids could not stop smiling .": "negative",
}


def _examples(model: PolarizedVAE) -> list[dict[str, Any]]:
    asked: list[dict[str, Any]] = [{"sentiment": value} for value in _SHOWN.values()]
    if "length" in model.subspaces:
        asked = [{"length": words} for words in (4, 13) * 3]
    return [
        {"text": text, "to": to, "output": model.transfer(text, to=to)[0]}
        for text, to in zip(_SHOWN, asked, strict=True)
    ]


def main() -> None:
    parser = experiment_parser(HERE, __doc__, RUNS)
    parser.add_argument(
        "folder", type=Path, help="with train.tsv.gz, dev.tsv, test.tsv, references and systems"
    )
    parser.add_argument(
        "--published-only", action="store_true", help="train nothing; score the other systems"
    )
    arguments = parser.parse_args()
    folder, models = arguments.folder, {}
    held_out = [folder / "test.tsv", *sorted(folder.glob("references/*.txt"))]
    for name in () if arguments.published_only else arguments.run or RUNS:
        models[name] = trained(
            arguments.runs / name, folder / "train.tsv.gz", folder / "dev.tsv", *RUNS[name], held_out
        )
    if arguments.train_only:
        return
    scorer = Scorer(folder)
    write_result(HERE / "results/published.json", scorer.published())
    for name, (model, record) in models.items():
        three = "length" in model.subspaces
        test = scorer.sentiment_and_length(model) if three else scorer.sentiment(model, name == "two-default")
        write_result(HERE / f"results/{name}.json", record | {"test": test, "examples": _examples(model)})
    write_page(HERE, RUNS)


if __name__ == "__main__":
    main()
