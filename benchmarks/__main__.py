"""`make bench`: every ratio is measured side by side, printed, and kept in results.json and README.md."""

import argparse
import json
from pathlib import Path

from benchmarks import inference, mining, rewriting, training, tree_distance
from experiments.machine import describe_machine
from experiments.results import template
from experiments.snli import Snli
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.errors import InputError, unknown_choice
from polarized_vae.support.progress import narrated

RESULTS = Path(__file__).with_name("results.json")
PAGE = RESULTS.with_name("README.md")


def run(snli: Snli, parts: list[str], model: Path | None, sentences: Path, every: int) -> None:
    measures = {
        "rewriting": lambda: rewriting.speed(sentences, every),
        "speed": lambda: training.speed(snli),
        "lstm": lambda: training.lstm(snli),
        "transfer": lambda: inference.transfer(snli, inference.model_folder(snli, model)),
        "tree_distance": lambda: tree_distance.against_zss(snli),
        "encode": lambda: inference.encode(snli, inference.model_folder(snli, model)),
        "mining": lambda: mining.growth(snli.file("train")),
        "quality": lambda: training.quality(snli),
    }
    for part in set(parts) - set(measures):
        raise unknown_choice("benchmark", part, measures)
    for part in parts or measures:
        with narrated(), training_arithmetic():  # the baseline gets flushed denormals too
            measured = measures[part]() | {"machine": describe_machine()}
        result = json.loads(json.dumps(measured), parse_float=lambda number: round(float(number), 3))
        print(json.dumps({part: result}, indent=2), flush=True)
        earlier = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
        RESULTS.write_text(json.dumps(earlier | {part: result}, indent=2) + "\n")
    page = template(RESULTS.with_name("page.md.jinja")).render(results=json.loads(RESULTS.read_text()))
    PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("snli", type=Path, help="the folder of SNLI")
    parser.add_argument("parts", nargs="*", help="run only these benchmarks")
    parser.add_argument("--model", type=Path, help="for transfer and encode; default: train one briefly")
    parser.add_argument("--sentences", type=Path, default="data/everyday/test.csv", help="for rewriting")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="rewrite only every Nth sentence")
    arguments = parser.parse_args()
    try:
        run(
            Snli(arguments.snli),
            arguments.parts,
            arguments.model,
            arguments.sentences,
            max(arguments.every, 1),
        )
    except InputError as error:
        parser.exit(2, f"Error: {error}\n")
