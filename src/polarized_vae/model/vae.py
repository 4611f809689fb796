"""What a user does with a trained model."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from polarized_vae.config import Config, Decoding
from polarized_vae.devices import resolve_device
from polarized_vae.errors import InputError, require_at_least, unknown_choice
from polarized_vae.model import folder, inference
from polarized_vae.model.bank import Bank
from polarized_vae.model.inference import Texts
from polarized_vae.model.neighbours import Hit, Index
from polarized_vae.model.network import Network
from polarized_vae.model.ranking import Candidate
from polarized_vae.model.request import Request
from polarized_vae.model.rewriter import MAX_CANDIDATES, Rewriter
from polarized_vae.model.writer import Writer
from polarized_vae.proximity import Gaussian
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary


class PolarizedVAE:
    """A VAE with one latent subspace for each respect in which examples are alike.

    Methods take any number of texts, or a single one, and answer for each in order. They refuse, with an
    `InputError`, an unknown subspace and a text longer than `config.text.max_words`.
    """

    def __init__(
        self,
        config: Config,
        vocabulary: Vocabulary,
        network: Network,
        bank: Bank | None = None,
        card: bytes | None = None,
    ) -> None:
        self.config, self._vocabulary, self._network, self._bank = config, vocabulary, network.eval(), bank
        self._card = card  # as it was read, so that a saved copy keeps its credits

    @classmethod
    def from_pretrained(cls, source: str | Path | None = None, *, device: str = "auto") -> Self:
        """The bundled English model, or the one in a folder or with this id on the Hugging Face Hub."""
        target = resolve_device(device)
        config, vocabulary, network, bank, card = folder.read_model(
            folder.BUNDLED if source is None else source
        )
        return cls(config, vocabulary, network.to(target), bank, card)

    def save_pretrained(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes a model folder. Refuses to replace a model unless `overwrite` is set."""
        if not overwrite:
            folder.refuse_to_replace(Path(path), folder.FILES, "pass overwrite=True")
        folder.write_model(Path(path), self.config, self._vocabulary, self._network, self._bank, self._card)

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
        request = self._request(texts, exemplars)
        if self.config.copied and exemplars and decoding.ranks:
            found = self._candidates(request, 1, decoding)
            if all(found):  # else some never ended within the limit, which plain decoding reports
                return request.in_place([best.text for (best,) in found], "")
        generator = _generator(decoding)
        codes = self._codes(request, decoding, generator)
        return request.in_place(self._write(codes, request.inputs[self._source], decoding, generator), "")

    def candidates(
        self, texts: Texts, /, *, count: int = 5, decoding: Decoding = Decoding(), **exemplars: Texts
    ) -> list[list[Candidate]]:
        """As `transfer`, with `count` distinct outputs for each text, best first. A blank text has none."""
        _check_search(count, decoding)
        request = self._request(texts, exemplars)
        return [list(own) for own in request.in_place(self._candidates(request, count, decoding), [])]

    def paraphrase(
        self, texts: Texts, *, count: int = 5, template: str | None = None, decoding: Decoding = Decoding()
    ) -> list[list[Candidate]]:
        """For each text, `count` other ways to say it, best first, in structures from the model's bank.

        `template`, such as "(S (NP) (VP) (.))", asks for structures that start so. Refuses a model that has
        no bank, and a template that nothing in the bank fits.
        """
        _check_search(count, decoding)
        bank, name = self._bank, self.config.banked
        if not (bank and name):
            raise InputError(
                "This model has no bank of structures to paraphrase with. Use transfer with an exemplar, "
                "or a model trained with the recipe 'strong'."
            )
        among = None if template is None else bank.matching(template)
        request, found = self._request(texts, {}), []
        for part in request.parts():
            found += self._rewriter(part, decoding).paraphrases(bank, name, template, among, count)
        return [list(own) for own in request.in_place(found, [])]

    def reconstruct(self, texts: Texts, *, decoding: Decoding = Decoding()) -> list[str]:
        """Each text, encoded and decoded."""
        return self.transfer(texts, decoding=decoding)

    def sample(self, count: int, *, decoding: Decoding = Decoding()) -> list[str]:
        """New texts, decoded from `count` draws from the prior."""
        require_at_least(0, "count", count)
        generator = _generator(decoding)
        sizes = {name: subspace.size for name, subspace in self.config.subspaces.items()}
        codes = {name: torch.randn(count, size, generator=generator) for name, size in sizes.items()}
        return self._write(codes, None, decoding, generator)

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
        # Words can be copied from an end only while their subspace is still at that end.
        givers = inputs.select(np.zeros(steps, np.int64))
        if self.config.copied in moving:
            givers = inputs.select((np.arange(steps) > 0).astype(np.int64))
            givers.lengths[1:-1] = 0
        return self._write(codes, givers, decoding, generator)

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

    def _check(self, names: Collection[str]) -> Collection[str]:
        for name in names:
            if name not in self.subspaces:
                raise unknown_choice("subspace", name, self.subspaces)
        return names

    def _read(self, texts: Texts) -> Sequences:
        return inference.read(inference.listed(texts), self._vocabulary, self.config)

    @property
    def _source(self) -> str:
        """The subspace whose example an output should say."""
        return self.config.copied or self.subspaces[0]

    def _request(self, texts: Texts, exemplars: Mapping[str, Texts]) -> Request:
        self._check(exemplars)
        return Request.of(texts, exemplars, self.subspaces, self._read)

    def _candidates(self, request: Request, count: int, decoding: Decoding) -> list[list[Candidate]]:
        name, found = self.config.banked, []
        for part in request.parts():
            rewriter = self._rewriter(part, decoding)
            if self._bank and name:
                found += rewriter.towards(self._bank, name, part.texts[name], part.inputs[name], count)
            else:
                found += rewriter.beams(count)
        return found

    def _rewriter(self, request: Request, decoding: Decoding) -> Rewriter:
        codes = self._codes(request, decoding, _generator(decoding))
        texts, sources = request.texts[self._source], request.inputs[self._source]
        return Rewriter(self._network, self._writer(decoding), texts, sources, codes, decoding.meaning_weight)

    def _codes(self, request: Request, decoding: Decoding, generator: torch.Generator) -> dict[str, Tensor]:
        return {
            name: self._code(name, inputs, decoding, generator) for name, inputs in request.inputs.items()
        }

    def _code(self, name: str, inputs: Sequences, decoding: Decoding, generator: torch.Generator) -> Tensor:
        posterior = inference.posterior(self._network, name, inputs)
        return posterior.sample(generator) if decoding.sample_posterior else posterior.mean

    def _write(
        self,
        codes: Mapping[str, Tensor],
        sources: Sequences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[str]:
        joined = torch.cat([codes[name] for name in self.subspaces], dim=1)
        return self._writer(decoding).write(joined, sources, decoding, generator)

    def _writer(self, decoding: Decoding) -> Writer:
        return Writer(self._network, self._vocabulary, decoding.max_words or self.config.decoder.max_words)


def _check_search(count: int, decoding: Decoding) -> None:
    if not 1 <= count <= MAX_CANDIDATES:
        raise InputError(f"{count} candidates were asked for. Ask for 1 to {MAX_CANDIDATES}.")
    if not decoding.ranks:
        raise InputError(
            "Candidates come from a ranked search of their own. Drop the beam, temperature or no-rank option."
        )


def _generator(decoding: Decoding) -> torch.Generator:
    """Without a seed of its own, decoding follows `torch.manual_seed`."""
    return torch.Generator().manual_seed(
        int(torch.randint(2**32, ())) if decoding.seed is None else decoding.seed
    )
