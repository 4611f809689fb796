"""`pvae erase`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import polarized_vae
from polarized_vae.cli import destinations, options
from polarized_vae.cli.outputs import example_key
from polarized_vae.cli.streams import answer_rows, input_records, input_rows, print_json, typed_live
from polarized_vae.cli.table_outputs import Source, TableOutputs
from polarized_vae.support.atomic import require_free, write_file
from polarized_vae.support.errors import InputError

if TYPE_CHECKING:
    from polarized_vae.data import Row


def erase(
    subspaces: Annotated[
        list[str], Option("--subspace", metavar="NAME", help="The respect to remove. Repeatable.")
    ],
    model: Annotated[str, Option(metavar="DIR", help="A model of vectors, or of the recipe embeddings.")],
    texts: options.Texts = None,
    input_file: options.Input = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help=".npy with a row for each input, or a table as for encode.")
    ] = None,
    overwrite: destinations.Overwrite = False,
    resume: destinations.Resume = False,
    as_json: options.Json = False,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Print each example's own vector, with a subspace removed and the rest left as it is."""
    matrix = out if out and out.suffix.lower() == ".npy" else None
    if matrix:
        if resume or as_json:
            raise InputError(f"--{'resume' if resume else 'json'} is not for a .npy file. Drop it.")
        require_free(matrix, overwrite)
    table = None if matrix else destinations.optional_table(out, overwrite, resume, [input_file], as_json)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    vae.erase([], subspaces)  # refuses a bad request before any input is awaited
    paths = vae.medium != "text"
    if table and not vae.features:
        from polarized_vae.jobs.erasing import Erasing
        from polarized_vae.jobs.writers import holds_lists

        records = input_records(texts, input_file, encoding, text_column, header, paths)
        Erasing(vae, records, subspaces, holds_lists(table.path)).run(table)
        return

    def work(rows: list["Row"]) -> Iterator[tuple["Row", Any]]:
        return zip(rows, vae.erase([row.values["text"] for row in rows], subspaces), strict=True)

    rows = input_rows(texts, input_file, encoding, text_column=text_column, paths=paths, header=header)
    if table:
        with TableOutputs(vae, out, overwrite, as_json, Source(input_file, encoding, header)) as outputs:
            for row, vector in answer_rows(work, outputs.for_rows(rows)):
                outputs.emit(row.line, {"output": vector if row.values["text"] else None})
        return
    answers = answer_rows(work, rows, typed_live(texts, input_file), as_json)
    if matrix:
        import numpy as np

        write_file(matrix, vae.to_bytes(np.array([vector for _, vector in answers])), overwrite=overwrite)
        print(matrix)
        return
    for row, vector in answers:
        example = row.values["text"]
        digits = list(map(str, vector)) if example.strip() else []  # the shortest that keep each number
        if as_json:
            numbers = [None if own == "nan" else float(own) for own in digits]
            print_json({example_key(vae): example, "erased": numbers or None})
        else:
            print(" ".join(digits))
