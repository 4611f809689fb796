"""`pvae parse`: Penn brackets for sentences, or a parser fitted to a treebank."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from polarized_vae.cli import options
from polarized_vae.cli.streams import answer_rows, input_rows, print_json, typed_live
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import console

if TYPE_CHECKING:
    from polarized_vae.data import Row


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
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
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
        rows = input_rows(texts, input_file, encoding, text_column=text_column, header=header)
        _print_trees(rows, typed_live(texts, input_file), parser, as_json)
        return
    for_parsing = _given(
        input=input_file,
        parser=parser,
        json=as_json,
        text_column=text_column,
        header=None if header is None else True,
    )
    _refuse(for_parsing, "does not go with --train. Leave it out.")
    if not texts or out is None:
        raise InputError("Training needs trees and a folder: pvae parse --train TREEBANK... --out DIR.")
    _train([Path(text) for text in texts], dev, encoding, out, overwrite, settings)


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None and value is not False}


def _refuse(flags: dict[str, Any], reason: str) -> None:
    if flags:
        raise InputError(f"--{next(iter(flags)).replace('_', '-')} {reason}")


def _print_trees(rows: Iterable["Row"], live: bool, folder: Path | None, as_json: bool) -> None:
    from polarized_vae.syntax.parser import Parser, refuse_long_sentences

    parser = Parser.load(folder)

    def parsed(chunk: list["Row"]) -> Iterator[dict[str, str]]:
        texts = [row.values["text"] for row in chunk]
        refuse_long_sentences(texts)
        for text, tree in zip(texts, parser.parse(texts), strict=True):
            yield {"text": text, "tree": str(tree) if tree.children else ""}

    for result in answer_rows(parsed, rows, live, as_json):
        if as_json:
            print_json(result)
        else:
            print(result["tree"])


def _train(
    paths: list[Path], dev: Path | None, encoding: str, out: Path, overwrite: bool, settings: dict[str, Any]
) -> None:
    from polarized_vae.syntax.folder import claim_folder
    from polarized_vae.syntax.training import train_parser
    from polarized_vae.syntax.treebank import read_treebank

    trees = [tree for path in paths for tree in read_treebank(path, encoding)]
    dev_trees = read_treebank(dev, encoding) if dev else None
    claim_folder(out, overwrite)  # now, so that a refusal costs no training
    train_parser(trees, dev_trees, **settings).save(out, overwrite)
    console.print(f"Saved the parser. Use it with: pvae parse --parser {out}")
