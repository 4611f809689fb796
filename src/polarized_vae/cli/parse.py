"""`pvae parse`: Penn brackets for sentences, or a parser fitted to a treebank."""

import json
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

import typer

from polarized_vae.cli.streams import input_texts
from polarized_vae.errors import InputError
from polarized_vae.progress import console


def _training_option(text: str, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Training")


def parse(
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]...", help="Sentences; with --train, treebank files.")
    ] = None,
    input_file: Annotated[Path | None, typer.Option("--input", help="A file with a sentence a line.")] = None,
    parser: Annotated[
        Path | None, typer.Option(help="A parser's folder, instead of the bundled one.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON Lines of text and tree.")] = False,
    train: Annotated[bool, _training_option("Fit a parser to files of Penn brackets.", "--train")] = False,
    out: Annotated[Path | None, _training_option("The folder to write the parser to.")] = None,
    dev: Annotated[Path | None, _training_option("Trees on which the best epoch is chosen.")] = None,
    epochs: Annotated[int | None, _training_option("Passes over the treebank; 20 by default.")] = None,
    max_minutes: Annotated[float | None, _training_option("Shorten training to fit this time.")] = None,
    seed: Annotated[int | None, _training_option("The random seed; 0 by default.")] = None,
    overwrite: Annotated[bool, _training_option("Replace a parser in --out.", "--overwrite")] = False,
) -> None:
    """Print a tree in Penn brackets for each sentence, or fit a parser to a treebank."""
    settings = _given(epochs=epochs, max_minutes=max_minutes, seed=seed)
    if not train:
        _refuse(_given(out=out, dev=dev, overwrite=overwrite, **settings), "is for training. Add --train.")
        _print_trees(input_texts(texts, input_file), parser, as_json)
        return
    _refuse(_given(input=input_file, parser=parser, json=as_json), "does not go with --train. Leave it out.")
    if not texts or out is None:
        raise InputError("Training needs trees and a folder: pvae parse --train TREEBANK... --out DIR.")
    _train([Path(text) for text in texts], dev, out, overwrite, settings)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None and value is not False}


def _refuse(options: dict[str, Any], reason: str) -> None:
    if options:
        raise InputError(f"--{next(iter(options)).replace('_', '-')} {reason}")


def _print_trees(texts: Iterator[str], folder: Path | None, as_json: bool) -> None:
    from polarized_vae.syntax.parser import Parser

    to_parse, to_print = tee(texts)
    for tree, text in zip(Parser.load(folder).parse(to_parse), to_print, strict=True):
        brackets = str(tree) if tree.children else ""
        print(json.dumps({"text": text, "tree": brackets}, ensure_ascii=False) if as_json else brackets)


def _train(paths: list[Path], dev: Path | None, out: Path, overwrite: bool, settings: dict[str, Any]) -> None:
    from polarized_vae.syntax.folder import claim_folder
    from polarized_vae.syntax.training import train_parser
    from polarized_vae.syntax.treebank import read_treebank

    trees = [tree for path in paths for tree in read_treebank(path)]
    dev_trees = read_treebank(dev) if dev else None
    claim_folder(out, overwrite)  # now, so that a refusal costs no training
    train_parser(trees, dev_trees, **settings).save(out, overwrite)
    console.print(f"Saved the parser. Use it with: pvae parse --parser {out}")
