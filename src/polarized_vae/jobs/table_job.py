"""What every job on a table shares: chunks, progress, the journal and the output file."""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, ClassVar

from polarized_vae.candidate import unchanged_summary
from polarized_vae.data.table import free_names
from polarized_vae.jobs.journal import Destination, journal_of
from polarized_vae.jobs.records import Record, Records
from polarized_vae.jobs.writers import Columns, Copied, open_writer, require_table_suffix
from polarized_vae.model import PolarizedVAE
from polarized_vae.support.errors import ExampleError, InputError
from polarized_vae.support.progress import tracked
from polarized_vae.support.streaming import QUICK_CHARACTERS, sized_chunks

logger = logging.getLogger(__name__)

OutputRow = tuple[dict[str, Any], dict[str, Any]]  # the input's cells, and the added ones


class TableJob(ABC):
    ACTIVITY: ClassVar[str]  # for the progress bar
    CHARACTERS: ClassVar[int] = QUICK_CHARACTERS  # of the examples in a chunk

    def __init__(
        self, model: PolarizedVAE, table: Records, added: Columns, settings: Mapping[str, Any]
    ) -> None:
        """`settings` are all that the answers depend on, besides the model and the examples."""
        self.model, self.table, self._added, self._settings = model, table, added, settings
        self.unchanged = Counter[str]()  # the reasons of the rows that got no rewrite
        self._failures, self._first_failure = 0, ""

    @abstractmethod
    def answer(self, examples: list[str]) -> list[Any]:
        """The slow part, whose results the journal keeps."""

    @abstractmethod
    def rows(self, records: list[Record], answers: list[Any]) -> Iterator[OutputRow]:
        """The output for one chunk. An example that the model refused has an `ExampleError` as its answer."""

    def fail(self, record: Record, error: ExampleError) -> None:
        """Reports a row whose added cells stay blank."""
        logger.warning("%s %s", record.place, error.fault)
        self._failures, self._first_failure = self._failures + 1, self._first_failure or record.place

    def run(self, destination: Destination) -> None:
        table, path, written = self.table, destination.path, 0
        require_table_suffix(path)
        destination.check(*filter(None, [table.path]))
        names = dict(zip(self._added, free_names(list(self._added), list(table.kinds)), strict=True))
        columns: dict[str, type | Copied] = {name: Copied([table], name) for name in table.kinds}
        columns |= {names[name]: kind for name, kind in self._added.items()}
        settings = {"command": self.ACTIVITY, "input": table.path and table.path.name}
        with (
            journal_of(
                destination, settings | {"model": self.model.fingerprint, **self._settings}
            ) as journal,
            closing(open_writer(path, columns)) as writer,
            tracked(self.ACTIVITY, lambda: table.count) as advance,
        ):
            for chunk in sized_chunks(table, lambda record: len(record.example), self.CHARACTERS):
                answers = journal.answers(self.answer, [record.example for record in chunk])
                rows = [
                    cells | {new: added.get(name) for name, new in names.items()}
                    for cells, added in self.rows(chunk, answers)
                ]
                writer.write(rows)
                written += len(rows)
                advance(len(chunk), journal.replayed)
        logger.info("Wrote %s rows to %s.", f"{written:,}", path)
        if self.unchanged:
            logger.warning("%s", unchanged_summary(self.unchanged, table.count))
        if self._failures:
            raise InputError(
                f"{self._failures:,} of {table.count:,} rows could not be done, the first at "
                f"{self._first_failure}. Each keeps its place in the output."
            )
