"""The commands that say a text in another way."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import polarized_vae
from polarized_vae.cli import destinations, options
from polarized_vae.cli.decoding import decoding_from
from polarized_vae.cli.outputs import Out, Overwrite, outputs_of
from polarized_vae.cli.streams import (
    answer_rows,
    chunk_characters,
    input_records,
    input_rows,
    print_result,
    typed_live,
)
from polarized_vae.cli.table_outputs import Source
from polarized_vae.cli.unchanged import UnchangedCount
from polarized_vae.recipes import assignments
from polarized_vae.support.errors import InputError

if TYPE_CHECKING:
    from polarized_vae import Candidate
    from polarized_vae.data import Row

Take = Annotated[
    list[str] | None,
    Option(metavar="SUBSPACE=EXAMPLE", help="Take this subspace from this example. Repeatable."),
]
To = Annotated[
    list[str] | None,
    Option(metavar="SUBSPACE=VALUE", help="Steer this subspace to this label or number. Repeatable."),
]
Strength = Annotated[float, Option(help="How far to move: 0 not at all, 1 all the way, more to exaggerate.")]
_TO = "to:"
_COUNT = Option("--count", "-n", help="Distinct candidates for each text, best first.")


def transfer(
    texts: options.Texts = None,
    take: Take = None,
    to: To = None,
    strength: Strength = 1.0,
    input_file: options.Input = None,
    count: Annotated[int | None, _COUNT] = None,
    keep: options.Keep = None,
    min_confidence: options.MinConfidence = None,
    model: options.Model = None,
    proximities: options.Proximities = None,
    out: Out = None,
    overwrite: Overwrite = False,
    meaning_weight: options.MeaningWeight = 1.0,
    no_rank: options.NoRank = False,
    beam: options.Beam = 1,
    temperature: options.Temperature = 0.0,
    top_p: options.TopP = 1.0,
    sample_posterior: options.SamplePosterior = False,
    max_words: options.MaxWords = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Rewrite an example with a subspace taken from an exemplar, or steered to a value.

    In --input, a column named SUBSPACE gives each row its exemplar, and one named to:SUBSPACE its value.
    """
    from polarized_vae.model.media import medium_type

    decoding = decoding_from(
        beam,
        temperature,
        top_p,
        sample_posterior,
        max_words,
        seed,
        rank=not no_rank,
        meaning_weight=meaning_weight,
    )
    taken, values = assignments(take or (), "SUBSPACE=EXAMPLE"), assignments(to or (), "SUBSPACE=VALUE")
    flagged = taken | {f"{_TO}{name}": value for name, value in values.items()}
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device, proximities=proximities or ())
    kind = medium_type(vae.config)
    if count is None and (kind.CHECKS or (as_json and kind.RANKS and decoding.ranks)):
        count = 1  # the same output, with its scores
    answer: Any = vae.transfer if count is None else partial(vae.candidates, count=count)
    checks = {"keep": keep or None, "min_confidence": min_confidence}
    if clash := [name for name in vae.subspaces if checks.get(name) is not None]:
        raise InputError(
            f"This model has a subspace named {clash[0]}, so that option cannot be used with it."
        )
    answer = partial(answer, strength=strength, decoding=decoding, **checks)
    vae.encode([], subspaces=list(taken))
    answer([], to=values, **{name: [] for name in taken})  # refuses a bad request before any input is awaited
    steering = {key: value for key, value in flagged.items() if key not in taken}
    destination = outputs_of(vae, out, overwrite, as_json, Source(input_file, encoding, header), steering)

    def work(rows: list["Row"]) -> Iterator[tuple[int, dict[str, Any]]]:
        if twice := rows[0].values.keys() & flagged:
            raise InputError(
                f"'{min(twice)}' is both a column of {input_file} and given as a flag. Keep one."
            )
        given = [row.values | flagged for row in rows]
        columns = {name: [cells[name] for cells in given] for name in given[0]}
        sources = columns.pop("text")
        if not columns:
            raise InputError(
                "There is no exemplar or value. Give --take SUBSPACE=EXAMPLE or --to SUBSPACE=VALUE, or an "
                f"--input table with a column named SUBSPACE or to:SUBSPACE: {', '.join(vae.subspaces)}."
            )
        steered = {name.removeprefix(_TO): columns.pop(name) for name in given[0] if name.startswith(_TO)}
        answers = answer(sources, to=steered, **columns)
        finish = _with_output if count is None else _with_candidates
        return zip((row.line for row in rows), map(finish, given, answers), strict=True)

    # In a table of numbers, a column with such a subspace's name holds the row's own value.
    takable = [name for name in vae.subspaces if not (vae.features and name in (*vae.values, *vae.features))]
    optional = [*takable, *(f"{_TO}{name}" for name in vae.values)]
    rows = input_rows(
        texts, input_file, encoding, optional, text_column, paths=vae.medium != "text", header=header
    )
    live = typed_live(texts, input_file)
    with destination as outputs, UnchangedCount() as unchanged:
        for line, result in answer_rows(work, outputs.for_rows(rows), live, as_json, chunk_characters(vae)):
            unchanged.add(result)
            outputs.emit(line, result)


def paraphrase(
    texts: options.Texts = None,
    input_file: options.Input = None,
    count: Annotated[int, _COUNT] = 5,
    template: options.Template = None,
    form: options.Form = None,
    keep: options.Keep = None,
    min_confidence: options.MinConfidence = None,
    model: options.Model = None,
    out: destinations.OptionalOutTable = None,
    overwrite: destinations.Overwrite = False,
    resume: destinations.Resume = False,
    max_words: options.MaxWords = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Say a text in another way, or say that there is none."""
    from polarized_vae.jobs.rewriting import Rewriting

    destination = destinations.optional_table(out, overwrite, resume, [input_file], as_json)
    how = Rewriting(form, template, keep, min_confidence, max_words)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    answer = partial(how.candidates, vae, count=count)
    answer([])  # refuses a bad request before any input is awaited
    if destination:
        from polarized_vae.jobs.paraphrasing import Paraphrasing

        records = input_records(texts, input_file, encoding, text_column, header)
        Paraphrasing(vae, records, how, count).run(destination)
        return

    def work(rows: list["Row"]) -> Iterator[dict[str, Any]]:
        found = answer([row.values["text"] for row in rows])
        return map(_with_candidates, (row.values for row in rows), found)

    rows = input_rows(texts, input_file, encoding, text_column=text_column, header=header)
    with UnchangedCount() as unchanged:
        for result in answer_rows(work, rows, typed_live(texts, input_file), as_json, chunk_characters(vae)):
            unchanged.add(result)
            print_result(result, as_json)


def _with_output(values: dict[str, str], output: Any) -> dict[str, Any]:
    return values | {"output": output}


def _with_candidates(values: dict[str, str], candidates: list["Candidate"]) -> dict[str, Any]:
    best, reason = (candidates[0].text, candidates[0].reason) if candidates else ("", "It is blank.")
    verdict = {"status": "unchanged" if reason else "rewritten", "reason": reason}
    # A subspace named `status` or `reason` keeps its key; the first candidate has the reason too.
    answer = {"output": best} | {key: value for key, value in verdict.items() if key not in values}
    return values | answer | {"candidates": [candidate._asdict() for candidate in candidates]}
