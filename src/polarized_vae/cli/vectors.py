"""The commands that read a subspace."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import polarized_vae
from polarized_vae.cli import destinations, options
from polarized_vae.cli.outputs import example_key
from polarized_vae.cli.streams import answer_rows, input_records, input_rows, print_json, typed_live

if TYPE_CHECKING:
    from polarized_vae.data import Row

_DECIMALS = 6


def encode(
    texts: options.Texts = None,
    input_file: options.Input = None,
    model: options.Model = None,
    subspaces: Annotated[
        list[str] | None, Option("--subspace", metavar="NAME", help="Only this subspace. Repeatable.")
    ] = None,
    out: destinations.OptionalOutTable = None,
    overwrite: destinations.Overwrite = False,
    resume: destinations.Resume = False,
    as_json: options.Json = False,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Print each example's posterior means: numbers between spaces, and subspaces between tabs."""
    destination = destinations.optional_table(out, overwrite, resume, [input_file], as_json)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    names = list(vae.encode([], subspaces=subspaces))  # refuses an unknown one before input is awaited
    if destination:
        from polarized_vae.jobs.encoding import Encoding
        from polarized_vae.jobs.writers import holds_lists

        records = input_records(texts, input_file, encoding, text_column, header, vae.medium != "text")
        Encoding(vae, records, names, holds_lists(destination.path)).run(destination)
        return

    def work(rows: list["Row"]) -> Iterator[dict[str, Any]]:
        texts = [row.values["text"] for row in rows]
        means = vae.encode(texts, subspaces=names)
        vectors = {name: means[name].astype(float).round(_DECIMALS).tolist() for name in names}
        return (
            {example_key(vae): text}
            | {name: vectors[name][index] if text.strip() else None for name in names}
            for index, text in enumerate(texts)
        )

    rows = input_rows(
        texts, input_file, encoding, text_column=text_column, paths=vae.medium != "text", header=header
    )
    for result in answer_rows(work, rows, typed_live(texts, input_file), as_json):
        if as_json:
            print_json(result)
        else:
            print(
                "\t".join(
                    json.dumps(result[name], separators=(" ", ""))[1:-1] for name in names if result[name]
                )
            )


def search(
    data: Annotated[list[Path], Option(metavar="FILE", help="The examples to search among. Repeatable.")],
    subspace: Annotated[str, Option(metavar="NAME", help="The respect in which they should be alike.")],
    texts: options.Texts = None,
    input_file: options.Input = None,
    model: options.Model = None,
    proximities: options.Proximities = None,
    count: Annotated[int, Option("--count", "-n", min=1, max=1000, help="Neighbours for each example.")] = 5,
    out: destinations.OptionalOutTable = None,
    overwrite: destinations.Overwrite = False,
    resume: destinations.Resume = False,
    as_json: options.Json = False,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Print each example's nearest neighbours in one subspace, nearest first, between tabs."""
    from polarized_vae.data import corpus_from
    from polarized_vae.model.media import require_medium

    destination = destinations.optional_table(out, overwrite, resume, [input_file, *data], as_json)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device, proximities=proximities or ())
    if destination:
        from polarized_vae.jobs.searching import Searching

        read = partial(
            input_records,
            encoding=encoding,
            text_column=text_column,
            header=header,
            paths=vae.medium != "text",
        )
        searched = [read(None, file) for file in data]
        Searching(vae, read(texts, input_file), searched, subspace, count).run(destination)
        return
    corpus = corpus_from(
        data, text_column=text_column, encoding=encoding, header=header, features=vae.features
    )
    require_medium(corpus, vae.config, "Give a model of that medium")
    index = vae.index(corpus, subspace=subspace)

    def work(rows: list["Row"]) -> Iterator[tuple[str, list[Any]]]:
        queries = [row.values["text"] for row in rows]
        return zip(queries, index.search(queries, count=count), strict=True)

    key = example_key(vae)
    rows = input_rows(
        texts, input_file, encoding, text_column=text_column, paths=vae.medium != "text", header=header
    )
    for query, hits in answer_rows(work, rows, typed_live(texts, input_file), as_json):
        if as_json:
            print_json(
                {key: query, "neighbours": [{key: hit.text, "distance": hit.distance} for hit in hits]}
            )
        else:
            print("\t".join(" ".join(hit.text.split()) if key == "text" else hit.text for hit in hits))
