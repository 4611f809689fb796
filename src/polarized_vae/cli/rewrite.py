"""The commands that say a text in another way."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import polarized_vae
from polarized_vae.cli import options
from polarized_vae.cli.decoding import decoding_from
from polarized_vae.cli.streams import answer_rows, input_rows, print_result, typed_live
from polarized_vae.config import Decoding
from polarized_vae.errors import InputError
from polarized_vae.recipes import assignments

if TYPE_CHECKING:
    from polarized_vae import Candidate
    from polarized_vae.data import Row

Take = Annotated[
    list[str] | None,
    Option(metavar="SUBSPACE=EXAMPLE", help="Take this subspace from this example. Repeatable."),
]
_COUNT = Option("--count", "-n", help="Distinct candidates for each text, best first.")


def transfer(
    texts: options.Texts = None,
    take: Take = None,
    input_file: options.Input = None,
    count: Annotated[int | None, _COUNT] = None,
    model: options.Model = None,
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
    encoding: options.Encoding = options.UTF8,
) -> None:
    """Say a text with a subspace taken from an exemplar.

    Give the exemplar with --take, or in a column of --input that is named after the subspace.
    """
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
    taken = assignments(take or (), "SUBSPACE=EXAMPLE")
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    vae.encode([], subspaces=list(taken))  # refuses an unknown subspace before any input is awaited
    if count is None and as_json and vae.config.copied and decoding.ranks:
        count = 1  # the same output, with its scores
    if count is not None:
        vae.candidates([], count=count, decoding=decoding)

    def work(rows: list["Row"]) -> Iterator[dict[str, Any]]:
        if twice := rows[0].values.keys() & taken:
            raise InputError(
                f"'{min(twice)}' is both a column of {input_file} and given with --take. Keep one."
            )
        given = [row.values | taken for row in rows]
        sources = [values["text"] for values in given]
        exemplars = {name: [values[name] for values in given] for name in given[0] if name != "text"}
        if not exemplars:
            raise InputError(
                "There is no exemplar. Give --take SUBSPACE=EXAMPLE, or an --input table with a column named "
                f"after a subspace: {', '.join(vae.subspaces)}."
            )
        if count is not None:
            return map(
                _with_candidates, given, vae.candidates(sources, count=count, decoding=decoding, **exemplars)
            )
        outputs = vae.transfer(sources, decoding=decoding, **exemplars)
        return (values | {"output": output} for values, output in zip(given, outputs, strict=True))

    rows = input_rows(texts, input_file, encoding, optional=vae.subspaces)
    for result in answer_rows(work, rows, typed_live(texts, input_file)):
        print_result(result, as_json)


def paraphrase(
    texts: options.Texts = None,
    input_file: options.Input = None,
    count: Annotated[int, _COUNT] = 5,
    template: Annotated[
        str | None, Option(metavar="TREE", help="The top of the parse, such as '(S (NP) (VP) (.))'.")
    ] = None,
    model: options.Model = None,
    max_words: options.MaxWords = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
    encoding: options.Encoding = options.UTF8,
) -> None:
    """Say a text in other structures, with no exemplar."""
    decoding = Decoding.parse({"max_words": max_words})
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    vae.paraphrase([], count=count, template=template)  # refuses a bad request before any input is awaited

    def work(rows: list["Row"]) -> Iterator[dict[str, Any]]:
        sources = [row.values["text"] for row in rows]
        found = vae.paraphrase(sources, count=count, template=template, decoding=decoding)
        return map(_with_candidates, (row.values for row in rows), found)

    for result in answer_rows(work, input_rows(texts, input_file, encoding), typed_live(texts, input_file)):
        print_result(result, as_json)


def _with_candidates(values: dict[str, str], candidates: list["Candidate"]) -> dict[str, Any]:
    best = candidates[0].text if candidates else ""
    return values | {"output": best, "candidates": [candidate._asdict() for candidate in candidates]}
