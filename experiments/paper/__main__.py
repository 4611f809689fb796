"""`make reproduce`: train and score the paper's models a row at a time, then write README.md.

A row that is finished in --runs is skipped, and one that was interrupted goes on from its checkpoint.
"""

import argparse
import json
import logging
from pathlib import Path
from typing import Any

from experiments.machine import describe_machine
from experiments.paper import rows
from experiments.paper.dss_vae import dss_objective
from experiments.paper.page import write_page
from experiments.paper.scoring import score_further_seed, score_outputs, score_row
from experiments.results import write_result
from experiments.snli import Snli
from experiments.training import polarized_objective, run_folder, train_run
from polarized_vae import Decoding
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.errors import InputError, unknown_choice
from polarized_vae.support.progress import narrated

logger = logging.getLogger("polarized_vae.experiments")

HERE = Path(__file__).parent


def reproduce(snli: Snli, name: str, steps: int | None, seed: int, runs: Path) -> dict[str, Any]:
    pairs = snli.transfer_pairs("test")
    if name in rows.COPIES:
        return score_outputs(pairs, pairs.texts if name == "copy-text" else pairs.exemplars)
    config = rows.ROWS[name].config(steps, seed)
    dataset = snli.dataset(config)
    folder = run_folder(runs, name, dataset, config)
    finished = folder / f"scores-{fingerprint(pairs.texts, pairs.exemplars)[:8]}.json"
    if not finished.exists():
        objective = dss_objective if name == rows.DSS_VAE else polarized_objective
        model, training = train_run(dataset, config, folder, objective)
        outputs = model.transfer(pairs.texts, syntax=pairs.exemplars, decoding=Decoding(protect=False))
        (folder / "outputs.txt").write_text("".join(f"{output}\n" for output in outputs), encoding="utf-8")
        result = {"config": config.model_dump(mode="json"), "seed": seed, "machine": describe_machine()}
        result["training"] = training
        if seed:
            result |= score_further_seed(pairs, outputs)
        else:
            result |= score_outputs(pairs, outputs, guards=name in rows.TRANSFER_ROWS)
            result |= score_row(model, pairs, snli.corpus("test"), dataset.train.corpus.examples)
            if result["model"]["left_out"] or result.get("guards", {}).get("left_out"):
                return result  # scored again next time, when what was missing may be there
        finished.with_suffix(".part").write_text(json.dumps(result))
        finished.with_suffix(".part").replace(finished)
    return json.loads(finished.read_text())


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments.paper", description=__doc__)
    parser.add_argument("snli", type=Path, help="the folder of SNLI")
    parser.add_argument("--rows", nargs="*", help="only these rows; with none, only the page is written")
    parser.add_argument("--steps", type=int, help="for every row; default: those of the committed results")
    parser.add_argument("--seed", type=int, help="only this one; any but 0 goes in the table of seeds")
    parser.add_argument("--runs", type=Path, default=Path("runs/paper"), help="where models are kept")
    parser.add_argument("--results", type=Path, default=HERE / "results", help="where scores are written")
    parser.add_argument("--page", type=Path, default=HERE / "README.md")
    arguments = parser.parse_args(argv)
    snli, names = Snli(arguments.snli), [*rows.COPIES, *rows.ROWS]
    try:
        for name in set(arguments.rows or ()) - set(names):
            raise unknown_choice("row", name, names)
        arguments.results.mkdir(parents=True, exist_ok=True)
        for name in names if arguments.rows is None else arguments.rows:
            for seed in rows.SEEDS.get(name, [0]) if arguments.seed is None else [arguments.seed]:
                with narrated():
                    logger.info("Row %s, seed %d", name, seed)
                    result = reproduce(snli, name, arguments.steps, seed, arguments.runs)
                write_result(arguments.results / f"{rows.result_name(name, seed)}.json", result)
        write_page(arguments.results, arguments.page)
    except InputError as error:
        parser.exit(2, f"Error: {error}\n")


if __name__ == "__main__":
    main()
