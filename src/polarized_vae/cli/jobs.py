"""The commands that work on a whole document or table."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import polarized_vae
from polarized_vae.cli import options
from polarized_vae.cli.destinations import (
    OutFile,
    OutTable,
    Overwrite,
    Resume,
    file_destination,
    refuse_without_out,
    table_destination,
)
from polarized_vae.cli.differences import print_difference
from polarized_vae.cli.streams import input_records

Table = Annotated[Path, Argument(help="A table, or a sentence a line; - is standard input.")]


def rewrite(
    file: Annotated[Path, Argument(help="Plain text or Markdown; - is standard input.")],
    out: OutFile = None,
    diff: Annotated[bool, Option("--diff", help="Print the changed words, in place of the text.")] = False,
    form: options.Form = None,
    template: options.Template = None,
    keep: options.Keep = None,
    min_confidence: options.MinConfidence = None,
    model: options.Model = None,
    max_words: options.MaxWords = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    device: options.Device = "auto",
    encoding: options.Encoding = options.UTF8,
) -> None:
    """Rewrite a document's sentences, and leave its headings, code, tables and links as they are."""
    from polarized_vae.jobs.documents import Document, rewrite_document
    from polarized_vae.jobs.rewriting import Rewriting

    if not out:
        refuse_without_out(overwrite, resume)
    target = file_destination(out, overwrite, resume, [file]) if out else None if diff else sys.stdout.buffer
    document = Document.read(file, encoding)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    how = Rewriting(form, template, keep, min_confidence, max_words)
    rewrite_document(vae, document, how, target, (lambda change: print_difference(*change)) if diff else None)


def augment(
    table: Table,
    out: OutTable,
    count: Annotated[int, Option("--count", "-n", help="Rewrites of each row, at most.")] = 4,
    form: options.Form = None,
    keep: options.Keep = None,
    min_confidence: Annotated[
        float | None,
        Option(
            metavar="P",
            help="Write no rewrite below it, from 0 to 1. Default: 0.2, or with a form the model's.",
        ),
    ] = None,
    model: options.Model = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Write a table's rows, and below each a copy for each of its rewrites."""
    from polarized_vae.jobs.paraphrasing import Augmenting
    from polarized_vae.jobs.rewriting import Rewriting

    destination = table_destination(out, overwrite, resume, [table])
    records = input_records(None, table, encoding, text_column, header)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    Augmenting(vae, records, Rewriting(form, None, keep, min_confidence), count).run(destination)


def duplicates(
    table: Table,
    subspace: Annotated[str, Option(metavar="NAME", help="The respect in which duplicates are alike.")],
    out: OutTable,
    threshold: Annotated[
        float | None,
        Option(
            metavar="DISTANCE", help="How far a duplicate may be. The default suits english-base's semantics."
        ),
    ] = None,
    model: options.Model = None,
    proximities: options.Proximities = None,
    overwrite: Overwrite = False,
    resume: Resume = False,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Group a table's near-duplicates, and mark one row of each group to keep."""
    from polarized_vae.jobs.duplicates import FindingDuplicates

    destination = table_destination(out, overwrite, resume, [table])
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device, proximities=proximities or ())
    records = input_records(None, table, encoding, text_column, header, vae.medium != "text")
    FindingDuplicates(vae, records, subspace, threshold).run(destination)
