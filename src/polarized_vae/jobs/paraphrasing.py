"""Tables with rewrites: beside their texts, or as more rows of the same kind."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from polarized_vae.augmentation.variants import Variants, candidates_in, least_confidence, pool_size
from polarized_vae.candidate import Candidate
from polarized_vae.jobs.journal import Destination
from polarized_vae.jobs.records import Record, Records
from polarized_vae.jobs.rewriting import Rewriting
from polarized_vae.jobs.table_job import OutputRow, TableJob
from polarized_vae.jobs.writers import Columns, Generated
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.media import medium_type
from polarized_vae.support.errors import ExampleError
from polarized_vae.support.streaming import SEARCH_CHARACTERS


class _RewritingJob(TableJob):
    CHARACTERS = SEARCH_CHARACTERS

    def __init__(
        self, model: PolarizedVAE, table: Records, added: Columns, how: Rewriting, count: int
    ) -> None:
        super().__init__(model, table, added, how._asdict() | {"count": count})
        self._how, self._count = how, count
        self.answer([])  # refuses a bad request before anything is written

    def answer(self, examples: list[str]) -> list[list[Candidate]]:
        return self._how.candidates(self.model, examples, self._count)


class Paraphrasing(_RewritingJob):
    """A row for each candidate."""

    ACTIVITY = "Paraphrasing"

    def __init__(self, model: PolarizedVAE, table: Records, how: Rewriting, count: int) -> None:
        added = {"row": int, "rank": int, "output": str, "confidence": float, "status": str, "reason": str}
        super().__init__(model, table, added, how, count)

    def rows(self, records: list[Record], answers: list[Any]) -> Iterator[OutputRow]:
        for record, answer in zip(records, answers, strict=True):
            if isinstance(answer, ExampleError):
                self.fail(record, answer)
            if isinstance(answer, ExampleError) or not answer:
                yield record.cells, {"row": record.number}
                continue
            for rank, own in enumerate(candidates_in(answer, record.example), 1):
                self.unchanged.update(filter(None, [own.reason]))
                verdict = {"status": "unchanged" if own.reason else "rewritten", "reason": own.reason}
                found = {"rank": rank, "output": Generated(own.text), "confidence": own.confidence}
                yield record.cells, {"row": record.number} | found | verdict


class Augmenting(_RewritingJob):
    """Each row, and below it a copy for each of its rewrites."""

    ACTIVITY = "Augmenting"

    def __init__(self, model: PolarizedVAE, table: Records, how: Rewriting, count: int) -> None:
        checks = medium_type(model.config).CHECKS
        how = how._replace(min_confidence=least_confidence(how.min_confidence, checks, how.form))
        super().__init__(model, table, {"source_row": int, "confidence": float}, how, pool_size(count))
        self._variants = Variants((record.example for record in table), count)
        self.unchanged = self._variants.unchanged

    def run(self, destination: Destination) -> None:
        with closing(self._variants):
            super().run(destination)

    def rows(self, records: list[Record], answers: list[Any]) -> Iterator[OutputRow]:
        for record, answer in zip(records, answers, strict=True):
            yield record.cells, {"source_row": record.number}
            for own in self._variants.choose(record.example, answer):
                cells = self.table.with_example(record, Generated(own.text))
                yield cells, {"source_row": record.number, "confidence": own.confidence}
