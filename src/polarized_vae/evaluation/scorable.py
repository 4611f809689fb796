"""What a model must offer to be scored, so that baselines go through the same code."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from polarized_vae.data import Corpus
from polarized_vae.proximity import Gaussian


class Scorable(Protocol):
    @property
    def subspaces(self) -> tuple[str, ...]: ...

    def transfer(self, texts: Sequence[str], /, *, syntax: Sequence[str]) -> list[str]: ...

    def reconstruct(self, texts: Sequence[str], /) -> list[str]: ...

    def sample(self, count: int, /, *, decoding: Any) -> list[str]: ...

    def posteriors(self, texts: Sequence[str], /) -> Mapping[str, Gaussian]: ...


def posterior_means(posteriors: Mapping[str, Gaussian]) -> dict[str, np.ndarray]:
    """Each subspace's codes [sentences, dim]."""
    return {name: posterior.mean.detach().cpu().double().numpy() for name, posterior in posteriors.items()}


def inputs_of(corpus: Corpus, indices: Iterable[int] | None = None) -> list[Any]:
    """The examples, or those at `indices`, as a model takes them."""
    names = corpus.examples if indices is None else [corpus.examples[index] for index in indices]
    return [corpus.arrays.get(name, name) for name in names]
