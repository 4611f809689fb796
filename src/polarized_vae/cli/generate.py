"""The commands that write text from codes alone, and reconstruction."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import polarized_vae
from polarized_vae.cli import options
from polarized_vae.cli.decoding import decoding_from
from polarized_vae.cli.streams import answer_rows, input_rows, print_result, typed_live

if TYPE_CHECKING:
    from polarized_vae.data import Row


def reconstruct(
    texts: options.Texts = None,
    input_file: options.Input = None,
    model: options.Model = None,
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
    decoding = decoding_from(beam, temperature, top_p, sample_posterior, max_words, seed)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)

    def work(rows: list["Row"]) -> Iterator[dict[str, str]]:
        outputs = vae.reconstruct([row.values["text"] for row in rows], decoding=decoding)
        return (row.values | {"output": output} for row, output in zip(rows, outputs, strict=True))

    for result in answer_rows(work, input_rows(texts, input_file, encoding), typed_live(texts, input_file)):
        print_result(result, as_json)


def sample(
    count: Annotated[int, Option("--count", "-n", min=1, max=1_000_000, help="How many.")] = 10,
    model: options.Model = None,
    beam: options.Beam = 1,
    temperature: options.Temperature = 0.0,
    top_p: options.TopP = 1.0,
    max_words: options.MaxWords = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
) -> None:
    """Write new texts from codes drawn from the prior."""
    decoding = decoding_from(beam, temperature, top_p, False, max_words, seed)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    for output in vae.sample(count, decoding=decoding):
        print_result({"output": output}, as_json)


def interpolate(
    start: Annotated[str, Argument(help="The first sentence.")],
    end: Annotated[str, Argument(help="The last sentence.")],
    steps: Annotated[int, Option(min=2, max=10_000, help="Texts to write, both ends included.")] = 5,
    subspace: Annotated[str | None, Option(metavar="NAME", help="Move only this subspace.")] = None,
    model: options.Model = None,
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
    decoding = decoding_from(beam, temperature, top_p, sample_posterior, max_words, seed)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    for output in vae.interpolate(start, end, steps=steps, subspace=subspace, decoding=decoding):
        print_result({"output": output}, as_json)
