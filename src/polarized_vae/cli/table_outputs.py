"""Where the rows that a model of a table writes go: into one table, like the input's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from polarized_vae.cli.streams import SomeRowsFailed, input_records
from polarized_vae.support.atomic import require_free
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import silenced

if TYPE_CHECKING:
    from polarized_vae import PolarizedVAE
    from polarized_vae.data import Row


class Source(NamedTuple):
    path: Path | None
    encoding: str
    header: bool | None


class TableOutputs:
    """The file is written as the `with` block ends. A row that failed keeps its place, with no numbers."""

    def __init__(
        self,
        model: "PolarizedVAE",
        out: Path | None,
        overwrite: bool,
        as_json: bool,
        source: Source | None = None,
        added: Mapping[str, str] | None = None,
    ) -> None:
        from polarized_vae.jobs.writers import require_table_suffix

        if not out or as_json:
            raise InputError("This model writes a table. Give --out FILE.csv or, for JSON, --out FILE.jsonl.")
        require_table_suffix(out)
        require_free(out, overwrite)
        self._features, self._out, self._added = model.features, out, added or {}
        self._rows: dict[int, Any] = {}
        self._records = None
        if source and (path := source.path):
            if str(path) == "-" or path.is_fifo() or path.is_char_device():
                raise InputError("This table is read twice, which a pipe does not allow. Save it to a file.")
            if out.exists() and path.exists() and out.samefile(path):
                raise InputError(f"--out would replace the input, {path}. Choose another name.")
            with silenced():  # reading its rows warns too
                self._records = input_records(None, path, source.encoding, None, source.header, paths=True)

    def for_rows(self, rows: Iterable["Row"]) -> Iterable["Row"]:
        rows = list(rows)
        self.reserve([row.line for row in rows])
        return rows

    def reserve(self, keys: list[int]) -> None:
        self._rows = dict.fromkeys(keys)

    def emit(self, key: int, result: dict[str, Any]) -> None:
        self._rows[key] = result["output"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        from polarized_vae.jobs.feature_rows import write_feature_rows

        if kind in (None, SomeRowsFailed):
            rows = list(self._rows.values())
            write_feature_rows(self._out, self._features, rows, self._records, self._added)
            print(self._out)
