"""A table with each row's vector, from which subspaces are erased."""

from collections.abc import Sequence
from typing import Any

from polarized_vae.jobs.encoding import VectorJob
from polarized_vae.jobs.records import Records
from polarized_vae.model import PolarizedVAE


class Erasing(VectorJob):
    ACTIVITY = "Erasing"

    def __init__(self, model: PolarizedVAE, table: Records, subspaces: Sequence[str], as_lists: bool) -> None:
        self._subspaces = list(subspaces)
        sizes = {"erased": model.erase([], subspaces).shape[1]}
        super().__init__(model, table, sizes, as_lists, {"subspace": self._subspaces})

    def answer(self, examples: list[str]) -> list[Any]:
        return [[vector] for vector in self.model.erase(examples, self._subspaces).tolist()]
