"""The commands that write from codes alone, and reconstruction."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import polarized_vae
from polarized_vae.cli import options
from polarized_vae.cli.decoding import decoding_from
from polarized_vae.cli.outputs import Out, Overwrite, outputs_of
from polarized_vae.cli.streams import answer_rows, chunk_characters, input_rows, typed_live
from polarized_vae.cli.table_outputs import Source
from polarized_vae.support.streaming import CHUNK

if TYPE_CHECKING:
    from polarized_vae.data import Row


def reconstruct(
    texts: options.Texts = None,
    input_file: options.Input = None,
    model: options.Model = None,
    out: Out = None,
    overwrite: Overwrite = False,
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
    """Encode each example and decode it again."""
    decoding = decoding_from(beam, temperature, top_p, sample_posterior, max_words, seed)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)

    def work(rows: list["Row"]) -> Iterator[tuple[int, dict[str, Any]]]:
        written = vae.reconstruct([row.values["text"] for row in rows], decoding=decoding)
        return ((row.line, row.values | {"output": own}) for row, own in zip(rows, written, strict=True))

    rows = input_rows(
        texts, input_file, encoding, text_column=text_column, paths=vae.medium != "text", header=header
    )
    live = typed_live(texts, input_file)
    with outputs_of(vae, out, overwrite, as_json, Source(input_file, encoding, header)) as outputs:
        for line, result in answer_rows(work, outputs.for_rows(rows), live, as_json, chunk_characters(vae)):
            outputs.emit(line, result)


def sample(
    count: Annotated[int, Option("--count", "-n", min=1, max=1_000_000, help="How many.")] = 10,
    model: options.Model = None,
    out: Out = None,
    overwrite: Overwrite = False,
    beam: options.Beam = 1,
    temperature: options.Temperature = 0.0,
    top_p: options.TopP = 1.0,
    max_words: options.MaxWords = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
) -> None:
    """Write new examples from codes drawn from the prior."""
    decoding = decoding_from(beam, temperature, top_p, False, max_words, seed)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    with outputs_of(vae, out, overwrite, as_json) as outputs:
        outputs.reserve(list(range(count)))
        for start in range(0, count, CHUNK):
            for number, output in enumerate(vae.sample(min(CHUNK, count - start), decoding=decoding), start):
                outputs.emit(number, {"output": output})


def interpolate(
    start: Annotated[str, Argument(help="The first example.")],
    end: Annotated[str, Argument(help="The last example.")],
    steps: Annotated[int, Option(min=2, max=10_000, help="Outputs to write, both ends included.")] = 5,
    subspace: Annotated[str | None, Option(metavar="NAME", help="Move only this subspace.")] = None,
    model: options.Model = None,
    out: Out = None,
    overwrite: Overwrite = False,
    beam: options.Beam = 1,
    temperature: options.Temperature = 0.0,
    top_p: options.TopP = 1.0,
    sample_posterior: options.SamplePosterior = False,
    max_words: options.MaxWords = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    device: options.Device = "auto",
) -> None:
    """Walk from one example to another, in all subspaces or in one."""
    decoding = decoding_from(beam, temperature, top_p, sample_posterior, max_words, seed)
    vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
    with outputs_of(vae, out, overwrite, as_json) as outputs:
        outputs.reserve(list(range(steps)))
        for number, output in enumerate(
            vae.interpolate(start, end, steps=steps, subspace=subspace, decoding=decoding)
        ):
            outputs.emit(number, {"output": output})
