"""The commands that write text."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import polarized_vae
from polarized_vae.cli import options
from polarized_vae.cli.streams import answer_rows, input_rows, print_json, typed_live
from polarized_vae.config import Decoding
from polarized_vae.errors import InputError
from polarized_vae.recipes import assignments

if TYPE_CHECKING:
    from polarized_vae.data import Row

Take = Annotated[
    list[str] | None,
    Option(metavar="SUBSPACE=EXAMPLE", help="Take this subspace from this example. Repeatable."),
]


def transfer(
    model: options.Model,
    texts: options.Texts = None,
    take: Take = None,
    input_file: options.Input = None,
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
    decoding = _decoding(beam, temperature, top_p, sample_posterior, max_words, seed)
    _rewrite(
        model,
        device,
        texts,
        input_file,
        encoding,
        assignments(take or (), "SUBSPACE=EXAMPLE"),
        decoding,
        as_json,
    )


def reconstruct(
    model: options.Model,
    texts: options.Texts = None,
    input_file: options.Input = None,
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
    """Encode each text and decode it again."""
    decoding = _decoding(beam, temperature, top_p, sample_posterior, max_words, seed)
    _rewrite(model, device, texts, input_file, encoding, None, decoding, as_json)


def sample(
    model: options.Model,
    count: Annotated[int, Option("--count", "-n", min=1, max=1_000_000, help="How many.")] = 10,
    beam: options.Beam = 1,
    temperature: options.Temperature = 0.0,
    top_p: options.TopP = 1.0,
    max_words: options.MaxWords = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
) -> None:
    """Write new texts from codes drawn from the prior."""
    decoding = _decoding(beam, temperature, top_p, False, max_words, seed)
    for output in polarized_vae.PolarizedVAE.from_pretrained(model, device=device).sample(
        count, decoding=decoding
    ):
        _print({"output": output}, as_json)


def interpolate(
    model: options.Model,
    start: Annotated[str, Argument(help="The first sentence.")],
    end: Annotated[str, Argument(help="The last sentence.")],
    steps: Annotated[int, Option(min=2, max=10_000, help="Texts to write, both ends included.")] = 5,
    subspace: Annotated[str | None, Option(metavar="NAME", help="Move only this subspace.")] = None,
    beam: options.Beam = 1,
    temperature: options.Temperature = 0.0,
    top_p: options.TopP = 1.0,
    sample_posterior: options.SamplePosterior = False,
    max_words: options.MaxWords = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
) -> None:
    """Walk from one text to another, in all subspaces or in one."""
    decoding = _decoding(beam, temperature, top_p, sample_posterior, max_words, seed)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    for output in vae.interpolate(start, end, steps=steps, subspace=subspace, decoding=decoding):
        _print({"output": output}, as_json)


def _decoding(
    beam: int,
    temperature: float,
    top_p: float,
    sample_posterior: bool,
    max_words: int | None,
    seed: int | None,
) -> Decoding:
    """A seed starts one random stream for the whole input, so its chunks do not repeat each other's draws."""
    method = {"beam": beam, "temperature": temperature, "top_p": top_p, "sample_posterior": sample_posterior}
    decoding = Decoding.parse(method | {"max_words": max_words, "seed": seed})
    if seed is not None:
        import torch

        torch.manual_seed(seed)
    return decoding.model_copy(update={"seed": None})


def _rewrite(
    model: str,
    device: str,
    texts: list[str] | None,
    path: Path | None,
    encoding: str,
    take: dict[str, str] | None,
    decoding: Decoding,
    as_json: bool,
) -> None:
    """With `take` None, nothing is taken from anywhere: the texts are reconstructed."""
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    vae.encode([], subspaces=list(take or ()))  # refuses an unknown subspace before any input is awaited

    def work(rows: list["Row"]) -> Iterator[dict[str, str]]:
        if twice := rows[0].values.keys() & (take or {}):
            raise InputError(f"'{min(twice)}' is both a column of {path} and given with --take. Keep one.")
        given = [row.values | (take or {}) for row in rows]
        exemplars = {name: [values[name] for values in given] for name in given[0] if name != "text"}
        if take is not None and not exemplars:
            raise InputError(
                "There is no exemplar. Give --take SUBSPACE=EXAMPLE, or an --input table with a column named "
                f"after a subspace: {', '.join(vae.subspaces)}."
            )
        outputs = vae.transfer([values["text"] for values in given], decoding=decoding, **exemplars)
        return (values | {"output": output} for values, output in zip(given, outputs, strict=True))

    rows = input_rows(texts, path, encoding, optional=() if take is None else vae.subspaces)
    for result in answer_rows(work, rows, typed_live(texts, path)):
        _print(result, as_json)


def _print(result: dict[str, str], as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        print(result["output"])
