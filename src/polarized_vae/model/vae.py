"""What a user does with a trained model."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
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
from polarized_vae.model.media import medium_of
from polarized_vae.model.medium import Codec, Example, Examples, Inputs, Output
from polarized_vae.model.neighbours import Hit, Index
from polarized_vae.model.network import Network
from polarized_vae.model.ranking import Candidate
from polarized_vae.model.request import Request
from polarized_vae.model.rewriter import MAX_CANDIDATES, Rewriter
from polarized_vae.model.text_medium import TextMedium
from polarized_vae.proximity import Gaussian


class PolarizedVAE:
    """A VAE with one latent subspace for each respect in which examples are alike.

    Methods take any number of texts, or a single one, and answer for each in order. They refuse, with an
    `InputError`, an unknown subspace and a text longer than `config.text.max_words`. A model of vectors,
    images or audio takes paths, files' bytes or arrays in place of texts, and returns arrays.
    """

    def __init__(
        self,
        config: Config,
        codec: Codec,
        network: Network,
        bank: Bank | None = None,
        card: bytes | None = None,
    ) -> None:
        self.config, self._codec, self._network, self._bank = config, codec, network.eval(), bank
        self._medium = medium_of(config, codec)
        self._card = card  # as it was read, so that a saved copy keeps its credits

    @classmethod
    def from_pretrained(cls, source: str | Path | None = None, *, device: str = "auto") -> Self:
        """The bundled English model, or the one in a folder or with this id on the Hugging Face Hub."""
        target = resolve_device(device)
        config, codec, network, bank, card = folder.read_model(folder.BUNDLED if source is None else source)
        return cls(config, codec, network.to(target), bank, card)

    def save_pretrained(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes a model folder. Refuses to replace a model unless `overwrite` is set."""
        if not overwrite:
            folder.refuse_to_replace(Path(path), folder.FILES, "pass overwrite=True")
        folder.write_model(Path(path), self.config, self._codec, self._network, self._bank, self._card)

    @property
    def subspaces(self) -> tuple[str, ...]:
        return tuple(self.config.subspaces)

    @property
    def medium(self) -> str:
        """What an example is: "text", "vectors", "images" or "audio"."""
        return self.config.medium

    @property
    def sample_rate(self) -> int | None:
        """Of the arrays that an audio model takes and returns, in Hz."""
        return self._medium.sample_rate

    @property
    def suffix(self) -> str:
        """Of the file that `to_bytes` gives, such as ".png"."""
        return self._medium.suffix

    def to_bytes(self, output: Output) -> bytes:
        """One output as a file's content: PNG, WAV, .npy or UTF-8 text."""
        return self._medium.to_bytes(output)

    def encode(self, texts: Examples, *, subspaces: Sequence[str] | None = None) -> dict[str, np.ndarray]:
        """Posterior means for each subspace, or those named: [texts, size]. A blank text gets zeros."""
        posteriors = self.posteriors(texts, subspaces=subspaces)
        return {name: posterior.mean.numpy() for name, posterior in posteriors.items()}

    def posteriors(self, texts: Examples, *, subspaces: Sequence[str] | None = None) -> dict[str, Gaussian]:
        """As `encode`, with the log variances too, as tensors on the CPU."""
        names = self._check([subspaces] if isinstance(subspaces, str) else subspaces or self.subspaces)
        inputs = self._read(texts)
        return {name: inference.posterior(self._network, name, inputs) for name in names}

    def transfer(
        self, texts: Examples, /, *, decoding: Decoding = Decoding(), **exemplars: Examples
    ) -> list[Output]:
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
        outputs = self._write(codes, request.inputs[self._source], decoding, generator)
        return request.in_place(outputs, self._medium.blank)

    def candidates(
        self, texts: Examples, /, *, count: int = 5, decoding: Decoding = Decoding(), **exemplars: Examples
    ) -> list[list[Candidate]]:
        """As `transfer`, with `count` distinct outputs for each text, best first. A blank text has none."""
        self._text("Candidates are")
        _check_search(count, decoding)
        request = self._request(texts, exemplars)
        return [list(own) for own in request.in_place(self._candidates(request, count, decoding), [])]

    def paraphrase(
        self, texts: Examples, *, count: int = 5, template: str | None = None, decoding: Decoding = Decoding()
    ) -> list[list[Candidate]]:
        """For each text, `count` other ways to say it, best first, in structures from the model's bank.

        `template`, such as "(S (NP) (VP) (.))", asks for structures that start so. Refuses a model that has
        no bank, and a template that nothing in the bank fits.
        """
        self._text("Paraphrasing is")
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

    def reconstruct(self, texts: Examples, *, decoding: Decoding = Decoding()) -> list[Output]:
        """Each text, encoded and decoded."""
        return self.transfer(texts, decoding=decoding)

    def sample(self, count: int, *, decoding: Decoding = Decoding()) -> list[Output]:
        """New texts, decoded from `count` draws from the prior."""
        require_at_least(0, "count", count)
        generator = _generator(decoding)
        sizes = {name: subspace.size for name, subspace in self.config.subspaces.items()}
        codes = {name: torch.randn(count, size, generator=generator) for name, size in sizes.items()}
        return self._write(codes, None, decoding, generator)

    def interpolate(
        self,
        start: Example,
        end: Example,
        *,
        steps: int = 5,
        subspace: str | None = None,
        decoding: Decoding = Decoding(),
    ) -> list[Output]:
        """`steps` texts on the line from `start` to `end`, both included. With `subspace`, only it moves."""
        require_at_least(2, "steps", steps)
        moving = self._check([subspace] if subspace else self.subspaces)
        inputs, generator = self._read([start, end]), _generator(decoding)
        if not inputs.lengths.all():
            raise InputError("An end of the interpolation is blank. Give two examples.")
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
        self, queries: Examples, corpus: Examples, *, subspace: str, count: int = 5
    ) -> list[list[Hit]]:
        """For each query, the `count` texts of `corpus` nearest by the subspace's proximity function."""
        return self.index(corpus, subspace=subspace).search(queries, count=count)

    def index(self, corpus: Examples, *, subspace: str) -> Index:
        """`corpus`, encoded once, with a method `search(queries, count=5)`."""
        self._check([subspace])
        encode = partial(inference.posterior, self._network, subspace)
        return Index(corpus, self._medium, encode, self._network.by_name[subspace].proximity)

    def _check(self, names: Collection[str]) -> Collection[str]:
        for name in names:
            if name not in self.subspaces:
                raise unknown_choice("subspace", name, self.subspaces)
        return names

    def _read(self, texts: Examples) -> Inputs:
        return self._medium.read(self._medium.listed(texts))

    @property
    def _source(self) -> str:
        """The subspace whose example an output should say."""
        return self.config.copied or self.subspaces[0]

    def _request(self, texts: Examples, exemplars: Mapping[str, Examples]) -> Request:
        self._check(exemplars)
        return Request.of(texts, exemplars, self.subspaces, self._medium)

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
        writer = self._text("Candidates are").writer(self._network, decoding)
        return Rewriter(self._network, writer, texts, sources, codes, decoding.meaning_weight)

    def _codes(self, request: Request, decoding: Decoding, generator: torch.Generator) -> dict[str, Tensor]:
        return {
            name: self._code(name, inputs, decoding, generator) for name, inputs in request.inputs.items()
        }

    def _code(self, name: str, inputs: Inputs, decoding: Decoding, generator: torch.Generator) -> Tensor:
        posterior = inference.posterior(self._network, name, inputs)
        return posterior.sample(generator) if decoding.sample_posterior else posterior.mean

    def _write(
        self,
        codes: Mapping[str, Tensor],
        sources: Inputs | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[Output]:
        joined = torch.cat([codes[name] for name in self.subspaces], dim=1)
        return self._medium.write(self._network, joined, sources, decoding, generator)

    def _text(self, purpose: str) -> TextMedium:
        if not isinstance(self._medium, TextMedium):
            raise InputError(f"{purpose} for text, and this model writes {self.medium}. Use plain transfer.")
        return self._medium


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
