"""Where a generating command's outputs go: text is printed, and an array is written and its path printed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from polarized_vae.cli.streams import print_result
from polarized_vae.cli.table_outputs import Source, TableOutputs
from polarized_vae.support.atomic import require_free, write_file
from polarized_vae.support.errors import InputError

if TYPE_CHECKING:
    from polarized_vae import PolarizedVAE
    from polarized_vae.data import Row

_FILES = "Vectors, tables, images and audio"
Out = Annotated[
    Path | None,
    Option(
        "--out", metavar="PATH", help="A file for one output, a folder, or a table.", rich_help_panel=_FILES
    ),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files in --out.", rich_help_panel=_FILES)]

_DIGITS = 4  # at least, so that names sort in order


def example_key(model: "PolarizedVAE") -> str:
    """The key of an input in JSON output."""
    return {"text": "text", "table": "row"}.get(model.medium, "path")


@contextmanager
def outputs_of(
    model: "PolarizedVAE",
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    source: Source | None = None,
    added: Mapping[str, str] | None = None,
) -> Iterator["Outputs | TableOutputs"]:
    """A model of a table writes one table, with the other columns of `source` and the cells `added`."""
    if not model.config.decodes:
        model.sample(0)  # which says so
    if not model.features:
        yield Outputs(model, out, overwrite, as_json)
        return
    with TableOutputs(model, out, overwrite, as_json, source, added) as outputs:
        yield outputs


class Outputs:
    """Refuses a wrong `out` before any work is done, and a file in the way before any is written."""

    def __init__(self, model: "PolarizedVAE", out: Path | None, overwrite: bool, as_json: bool) -> None:
        from polarized_vae.data.media import medium_of

        if model.medium == "text" and (out or overwrite):
            raise InputError(
                "--out is for vectors, images and audio. Text is printed: redirect it with > FILE."
            )
        if model.medium != "text" and not out:
            raise InputError(
                f"This model writes {model.medium}. Give --out FOLDER, or FILE{model.suffix} for one output."
            )
        if out and medium_of(out.name) and out.suffix.lower() != model.suffix:
            raise InputError(
                f"This model writes {model.suffix} files. Give --out {out.with_suffix(model.suffix)}."
            )
        self._model, self._out, self._overwrite, self._as_json = model, out, overwrite, as_json
        self._files: dict[int, Path] = {}

    def for_rows(self, rows: Iterable["Row"]) -> Iterable["Row"]:
        """Reserves an output file for each row."""
        if self._out:
            rows = list(rows)
            self.reserve([row.line for row in rows])
        return rows

    def reserve(self, keys: list[int]) -> None:
        """In a folder, files are numbered from 1 in the order of `keys`."""
        out, suffix = self._out, self._model.suffix
        if not out:
            return
        if out.suffix.lower() != suffix or out.is_dir():
            width = max(_DIGITS, len(str(len(keys))))
            files = [out / f"{number:0{width}}{suffix}" for number in range(1, len(keys) + 1)]
        elif len(keys) > 1:
            raise InputError(f"There are {len(keys):,} outputs, and {out} is one file. Give --out a folder.")
        else:
            files = [out] * len(keys)
        for file in files:
            require_free(file, self._overwrite)
        self._files = dict(zip(keys, files, strict=True))

    def emit(self, key: int, result: dict[str, Any]) -> None:
        if self._out:
            output, example = result["output"], {"path": result.pop("text")} if "text" in result else {}
            result = (
                example | result | {"output": "" if output is None else self._write(self._files[key], output)}
            )
        print_result(result, self._as_json)

    def _write(self, file: Path, output: Any) -> str:
        write_file(file, self._model.to_bytes(output), overwrite=self._overwrite)
        return str(file)
