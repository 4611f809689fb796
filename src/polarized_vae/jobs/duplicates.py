"""A table with each row's group of near-duplicates, and the one row of each group to keep."""

import logging
import math
from collections.abc import Iterator
from typing import Any

import torch

from polarized_vae.jobs.encoding import DECIMALS
from polarized_vae.jobs.grouping import Groups, Match
from polarized_vae.jobs.journal import Destination
from polarized_vae.jobs.records import Record, Records
from polarized_vae.jobs.table_job import OutputRow, TableJob
from polarized_vae.model import PolarizedVAE
from polarized_vae.proximity import Gaussian
from polarized_vae.support.errors import ExampleError, InputError

logger = logging.getLogger(__name__)

THRESHOLD = 0.09  # set on dev by experiments/jobs


class FindingDuplicates(TableJob):
    ACTIVITY = "Finding duplicates"

    def __init__(self, model: PolarizedVAE, table: Records, subspace: str, threshold: float | None) -> None:
        model.encode([], subspaces=[subspace])  # refuses an unknown one
        config = model.config.subspaces[subspace]
        if threshold is not None and not 0 <= threshold < math.inf:
            raise InputError(f"The threshold is {threshold:g}. Give a distance of 0 or more.")
        if threshold is None and (config.encoder.kind, config.proximity) != ("sentence", "cosine"):
            raise InputError(
                f"The default threshold suits only the semantics of english-base, so give --threshold for "
                f"'{subspace}'. `pvae search` shows how far apart its neighbours are."
            )
        self._groups = Groups(
            model._network.by_name[subspace].proximity, THRESHOLD if threshold is None else threshold
        )
        self._subspace, self._duplicates, self._unread = subspace, 0, 0
        self._first_unread = ""
        added = {"row": int, "group": int, "keep": bool, "distance": float}
        super().__init__(model, table, added, {"subspace": subspace})

    def run(self, destination: Destination) -> None:
        super().run(destination)
        logger.info("%s of them are duplicates.", f"{self._duplicates:,}")
        if self._unread:
            logger.warning(
                "%s rows were matched only with identical ones, because the model cannot read them. %s",
                *(f"{self._unread:,}", self._first_unread),
            )

    def answer(self, examples: list[str]) -> list[Any]:
        posteriors = self.model.posteriors(examples, subspaces=[self._subspace])[self._subspace]
        return torch.stack(posteriors, 1).double().round(decimals=DECIMALS).tolist()

    def rows(self, records: list[Record], answers: list[Any]) -> Iterator[OutputRow]:
        matches, read = {}, {}
        for record, answer in zip(records, answers, strict=True):
            if isinstance(answer, ExampleError):
                self._unread += 1
                self._first_unread = self._first_unread or f"{record.place} {answer.fault}"
                matches[record.number] = self._groups.add_by_key(record.number, self._key(record))
            elif record.example.strip():
                read[record.number] = self._key(record), answer
        if read:
            keys, posteriors = zip(*read.values(), strict=True)
            found = self._groups.add(list(read), keys, Gaussian(*torch.tensor(posteriors).unbind(1)))
            matches |= dict(zip(read, found, strict=True))
        for record in records:
            group, distance = matches.get(record.number, Match(record.number, 0.0))  # a blank is like nothing
            self._duplicates += group != record.number
            added = {"row": record.number, "group": group, "keep": group == record.number}
            yield record.cells, added | {"distance": round(distance, DECIMALS)}

    def _key(self, record: Record) -> str:
        return " ".join(record.example.casefold().split()) if self.model.medium == "text" else record.example
