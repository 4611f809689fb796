"""What a user does with a trained model."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Config, Decoding
from polarized_vae.devices import resolve_device
from polarized_vae.errors import ExampleError, InputError, require_at_least, unknown_choice
from polarized_vae.model import folder, inference
from polarized_vae.model.inference import Texts
from polarized_vae.model.neighbours import Hit, Index
from polarized_vae.model.network import Network
from polarized_vae.proximity import Gaussian
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary


class PolarizedVAE:
    """A VAE with one latent subspace for each respect in which examples are alike.

    Methods take any number of texts, or a single one, and answer for each in order. They refuse, with an
    `InputError`, an unknown subspace and a text longer than `config.text.max_words`.
    """

    def __init__(self, config: Config, vocabulary: Vocabulary, network: Network) -> None:
        self.config, self._vocabulary, self._network = config, vocabulary, network.eval()

    @classmethod
    def from_pretrained(cls, source: str | Path, *, device: str = "auto") -> Self:
        """The model in a folder, or with this id on the Hugging Face Hub."""
        target = resolve_device(device)
        config, vocabulary, network = folder.read_model(source)
        return cls(config, vocabulary, network.to(target))

    def save_pretrained(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes a model folder. Refuses to replace a model unless `overwrite` is set."""
        if not overwrite:
            folder.refuse_to_replace(Path(path), folder.FILES, "pass overwrite=True")
        folder.write_model(Path(path), self.config, self._vocabulary, self._network)

    @property
    def subspaces(self) -> tuple[str, ...]:
        return tuple(self.config.subspaces)

    def encode(self, texts: Texts, *, subspaces: Sequence[str] | None = None) -> dict[str, np.ndarray]:
        """Posterior means for each subspace, or those named: [texts, size]. A blank text gets zeros."""
        posteriors = self.posteriors(texts, subspaces=subspaces)
        return {name: posterior.mean.numpy() for name, posterior in posteriors.items()}

    def posteriors(self, texts: Texts, *, subspaces: Sequence[str] | None = None) -> dict[str, Gaussian]:
        """As `encode`, with the log variances too, as tensors on the CPU."""
        names, inputs = self._check(inference.listed(subspaces or self.subspaces)), self._read(texts)
        return {name: inference.posterior(self._network, name, inputs) for name in names}

    def transfer(self, texts: Texts, /, *, decoding: Decoding = Decoding(), **exemplars: Texts) -> list[str]:
        """Each text, said with the named subspaces taken from exemplars: `transfer(texts, syntax=others)`.

        Give one exemplar for each text, or one for all. A blank text gives a blank output.
        """
        self._check(exemplars)
        own, generator = self._read(texts), _generator(decoding)
        filled = np.flatnonzero(own.lengths)
        sources = dict.fromkeys(self.subspaces, own)
        sources |= {name: self._exemplars(name, given, own) for name, given in exemplars.items()}
        codes = {
            name: self._code(name, inputs.select(filled), decoding, generator)
            for name, inputs in sources.items()
        }
        outputs = iter(self._write(codes, decoding, generator))
        return [next(outputs) if length else "" for length in own.lengths]

    def reconstruct(self, texts: Texts, *, decoding: Decoding = Decoding()) -> list[str]:
        """Each text, encoded and decoded."""
        return self.transfer(texts, decoding=decoding)

    def sample(self, count: int, *, decoding: Decoding = Decoding()) -> list[str]:
        """New texts, decoded from `count` draws from the prior."""
        require_at_least(0, "count", count)
        generator = _generator(decoding)
        sizes = {name: subspace.size for name, subspace in self.config.subspaces.items()}
        codes = {name: torch.randn(count, size, generator=generator) for name, size in sizes.items()}
        return self._write(codes, decoding, generator)

    def interpolate(
        self,
        start: str,
        end: str,
        *,
        steps: int = 5,
        subspace: str | None = None,
        decoding: Decoding = Decoding(),
    ) -> list[str]:
        """`steps` texts on the line from `start` to `end`, both included. With `subspace`, only it moves."""
        require_at_least(2, "steps", steps)
        moving = self._check([subspace] if subspace else self.subspaces)
        inputs, generator = self._read([start, end]), _generator(decoding)
        if not inputs.lengths.all():
            raise InputError("An end of the interpolation is blank. Give two sentences.")
        shares = torch.linspace(0, 1, steps)[:, None]
        ends = {name: self._code(name, inputs, decoding, generator) for name in self.subspaces}
        codes = {name: first.lerp(last, shares * (name in moving)) for name, (first, last) in ends.items()}
        return self._write(codes, decoding, generator)

    def search(
        self, queries: Texts, corpus: Iterable[str], *, subspace: str, count: int = 5
    ) -> list[list[Hit]]:
        """For each query, the `count` texts of `corpus` nearest by the subspace's proximity function."""
        return self.index(corpus, subspace=subspace).search(queries, count=count)

    def index(self, corpus: Iterable[str], *, subspace: str) -> Index:
        """`corpus`, encoded once, with a method `search(queries, count=5)`."""
        self._check([subspace])

        def encode(texts: list[str]) -> Gaussian:
            return inference.posterior(self._network, subspace, self._read(texts))

        return Index(corpus, encode, self._network.by_name[subspace].proximity)

    def _check(self, names: Iterable[str]) -> Iterable[str]:
        for name in names:
            if name not in self.subspaces:
                raise unknown_choice("subspace", name, self.subspaces)
        return names

    def _read(self, texts: Texts) -> Sequences:
        return inference.read(inference.listed(texts), self._vocabulary, self.config)

    def _exemplars(self, name: str, given: Texts, texts: Sequences) -> Sequences:
        try:
            inputs = self._read(given)
        except ExampleError as error:
            raise ExampleError(error.index, f"has an exemplar for '{name}' that {error.fault}") from None
        if len(inputs) not in (1, len(texts)):
            raise InputError(
                f"{len(texts)} texts have {len(inputs)} exemplars for '{name}'. Give one each, or one."
            )
        inputs = inputs.select(np.broadcast_to(np.arange(len(inputs)), len(texts)))
        for index in np.flatnonzero((inputs.lengths == 0) & (texts.lengths > 0)):
            raise ExampleError(
                int(index), f"has a blank exemplar for '{name}'. Fill it in, or repeat the text there."
            )
        return inputs

    def _code(self, name: str, inputs: Sequences, decoding: Decoding, generator: torch.Generator) -> Tensor:
        posterior = inference.posterior(self._network, name, inputs)
        return posterior.sample(generator) if decoding.sample_posterior else posterior.mean

    def _write(
        self, codes: Mapping[str, Tensor], decoding: Decoding, generator: torch.Generator
    ) -> list[str]:
        joined = torch.cat([codes[name] for name in self.subspaces], dim=1)
        limit = decoding.max_words or self.config.decoder.max_words
        return inference.write(joined, self._network, self._vocabulary, decoding, limit, generator)


def _generator(decoding: Decoding) -> torch.Generator:
    """Without a seed of its own, decoding follows `torch.manual_seed`."""
    return torch.Generator().manual_seed(
        int(torch.randint(2**32, ())) if decoding.seed is None else decoding.seed
    )
