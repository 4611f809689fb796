"""What a user does with a trained model."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import torch

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config, Decoding
from polarized_vae.model import folder, inference
from polarized_vae.model.codes import read_codes
from polarized_vae.model.hub import DEFAULT, upload
from polarized_vae.model.inputs import Codec, Example, Examples, Inputs, Output
from polarized_vae.model.media import medium_of
from polarized_vae.model.neighbours import Hit, Index
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.steering import Value, Values, value_distances
from polarized_vae.model.weights import stored_weights
from polarized_vae.proximity import Gaussian
from polarized_vae.recipes import assignments
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.devices import resolve_device
from polarized_vae.support.errors import InputError, require_at_least, unknown_choice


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
        card: bytes | None = None,
    ) -> None:
        self.config, self._medium, self._network = config, medium_of(config, codec), network.eval()
        self._card = card  # as it was read, so that a saved copy keeps its credits
        self._medium.follow(network)

    @classmethod
    def from_pretrained(
        cls,
        source: str | Path | None = None,
        *,
        device: str = "auto",
        proximities: Mapping[str, Any] | Iterable[str] = (),
    ) -> Self:
        """`english-base` by default, the small `english`, a folder, or an id on the Hugging Face Hub.

        `proximities` gives a subspace the function of your own, or MODULE:NAME, that it was trained with.
        """
        config, codec, network, card = folder.read_model(DEFAULT if source is None else source)
        network.use_proximities(assignments(proximities, "SUBSPACE=MODULE:NAME"))
        return cls(config, codec, network.to(resolve_device(device, network)), card)

    def save_pretrained(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes a model folder. Refuses to replace a model unless `overwrite` is set."""
        if not overwrite:
            folder.refuse_to_replace(Path(path), folder.every_file(), "pass overwrite=True")
        folder.write_model(Path(path), self._medium, self._network, self._card)

    def push_to_hub(self, repo_id: str, *, private: bool = True, token: str | None = None) -> str:
        """Uploads what `save_pretrained` writes, so no checkpoint, and returns the repository's address.

        A new repository is private unless you say otherwise. Refuses a public one while `private` is set.
        """
        with TemporaryDirectory() as staging:
            self.save_pretrained(staging)
            return upload(Path(staging), repo_id, folder.every_file(), private, token)

    @property
    def subspaces(self) -> tuple[str, ...]:
        return tuple(self.config.subspaces)

    @property
    def fingerprint(self) -> str:
        """A hash of the settings and weights. Stored vectors compare only with those of the same one."""
        weights = (own.cpu().numpy() for own in stored_weights(self._network).values())
        return fingerprint(self.config.stored(), *weights)

    @property
    def values(self) -> dict[str, tuple[Value, ...]]:
        """For each subspace that can be steered, its labels, or rising numbers that span its range."""
        return {name: subspace.values for name, subspace in self.config.subspaces.items() if subspace.values}

    @property
    def medium(self) -> str:
        """What an example is: "text", "vectors", "table", "images" or "audio"."""
        return self.config.medium

    @property
    def features(self) -> tuple[str, ...]:
        """The columns that a model of a table reads, in the order of the numbers that it returns."""
        return self.config.table.features if self.config.table else ()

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

    def read(self, example: Example) -> Output:
        """One example in the form of an output, as the model gets it: resized, resampled or mono."""
        return self._medium.conform(example)

    def encode(self, texts: Examples, *, subspaces: Iterable[str] | None = None) -> dict[str, np.ndarray]:
        """Posterior means for each subspace, or those named: [texts, size]. A blank text gets zeros."""
        posteriors = self.posteriors(texts, subspaces=subspaces)
        return {name: posterior.mean.numpy() for name, posterior in posteriors.items()}

    def posteriors(self, texts: Examples, *, subspaces: Iterable[str] | None = None) -> dict[str, Gaussian]:
        """As `encode`, with the log variances too, as tensors on the CPU."""
        given = [subspaces] if isinstance(subspaces, str) else list(() if subspaces is None else subspaces)
        names = self._check(given or self.subspaces)
        inputs = self._read(texts)
        return {name: inference.posterior(self._network, name, inputs) for name in names}

    def erase(self, x: Examples, subspace: str | Iterable[str]) -> np.ndarray:
        """[examples, size] each example's own vector, or its backbone's, without one subspace or several.

        A blank gets zeros. Refuses a model that is neither of vectors nor of the recipe `embeddings`.
        """
        names = self._check([subspace] if isinstance(subspace, str) else list(dict.fromkeys(subspace)))
        return self._medium.erase(self._medium.listed(x), [list(names)])[0]

    def split(self, x: Examples) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """What `erase` removes for each subspace that has a criterion, and the rest. They add up to `x`."""
        names = [name for name, own in self.config.subspaces.items() if own.criterion != "none"]
        whole, *erased = self._medium.erase(self._medium.listed(x), [[], *([name] for name in names)])
        parts = {name: whole - own for name, own in zip(names, erased, strict=True)}
        return parts, whole - sum(parts.values())

    def decode(
        self, codes: Mapping[str, Any], *, words_from: Examples | None = None, decoding: Decoding = Decoding()
    ) -> list[Output]:
        """The inverse of `encode`: an output for each row of `codes`. A single row serves every output.

        A decoder that copies words keeps few of them in its codes, so it needs `words_from`: a text for each
        row, or one for all. Refuses a missing subspace, a wrong shape, and a text that does not end.
        """
        copies = self.config.copied or self.config.pretrained
        if words_from is not None and not copies:
            raise InputError("This model decodes from its codes alone. Drop words_from.")
        if words_from is None and copies:
            raise InputError(
                "This model takes its words from a text, and its codes do not hold them. "
                "Pass words_from=, with the texts that were encoded."
            )
        texts = None if words_from is None else self._medium.listed(words_from)
        rows = read_codes(codes, self.config, 1 if texts is None else len(texts))
        count = len(rows[self.config.source])
        if texts is not None and len(texts) != count:
            if len(texts) != 1:
                raise InputError(
                    f"{count} codes have {len(texts)} texts in words_from. Give one each, or one."
                )
            texts = texts * count
        return self._medium.decode(self._network, rows, texts, decoding) if count else []

    def predict(self, texts: Examples) -> dict[str, list[Value | None]]:
        """For each subspace that has values, the one nearest to each text. A blank text has None."""
        inputs, found = self._read(texts), {}
        for name, values in self.values.items():
            posteriors = inference.posterior(self._network, name, inputs)
            nearest = value_distances(self._network.by_name[name], posteriors).argmin(1).tolist()
            found[name] = [
                values[at] if size else None for at, size in zip(nearest, inputs.lengths, strict=True)
            ]
        return found

    def transfer(
        self,
        texts: Examples,
        /,
        *,
        to: Mapping[str, Values] | None = None,
        strength: float = 1.0,
        keep: str | Sequence[str] | None = None,
        min_confidence: float | None = None,
        decoding: Decoding = Decoding(),
        **exemplars: Examples,
    ) -> list[Output]:
        """Each text, with the named subspaces taken from exemplars, `transfer(texts, syntax=others)`, or
        steered to values, `transfer(texts, to={"sentiment": "positive"})`.

        Give one exemplar or value for each text, or one for all. A blank text gives a blank output, and a
        blank value keeps the text's own. `strength` is the share of the way that the codes move.
        `keep` and `min_confidence` are as for `paraphrase`; one warning counts the unchanged texts.
        """
        request = self._request(
            texts, exemplars, to, decoding, strength=strength, keep=keep, min_confidence=min_confidence
        )
        return self._medium.transfer(self._network, request)

    def candidates(
        self,
        texts: Examples,
        /,
        *,
        count: int = 5,
        to: Mapping[str, Values] | None = None,
        strength: float = 1.0,
        keep: str | Sequence[str] | None = None,
        min_confidence: float | None = None,
        decoding: Decoding = Decoding(),
        **exemplars: Examples,
    ) -> list[list[Candidate]]:
        """As `transfer`, with `count` distinct outputs for each text, best first. A blank text has none."""
        request = self._request(
            texts,
            exemplars,
            to,
            decoding,
            strength=strength,
            count=count,
            keep=keep,
            min_confidence=min_confidence,
        )
        return self._medium.candidates(self._network, request)

    def paraphrase(
        self,
        texts: Examples,
        *,
        count: int = 5,
        form: str | None = None,
        template: str | None = None,
        keep: str | Sequence[str] | None = None,
        min_confidence: float | None = None,
        decoding: Decoding = Decoding(),
    ) -> list[list[Candidate]]:
        """For each text, up to `count` other ways to say it, best first.

        `form`, such as "passive", or `template`, such as "(S (NP) (VP) (.))", asks for a structure. Every
        rewrite has the phrases in `keep`. If none reaches `min_confidence`, the one candidate is the text
        itself, with a `reason`.
        """
        request = Request(self._medium.listed(texts), decoding, count=count, template=template)
        request = self._with_options(request, form=form, keep=keep, min_confidence=min_confidence)
        return self._medium.paraphrase(self._network, request)

    def augment(
        self,
        frame: Any,
        *,
        count: int = 4,
        form: str | None = None,
        keep: str | Sequence[str] | None = None,
        min_confidence: float | None = None,
        text_column: str | None = None,
    ) -> Any:
        """A DataFrame with each row of `frame`, and below it a copy for each of up to `count` rewrites.

        No rewrite repeats a text of the table. `source_row` is the row's label in the index of `frame`, and
        `confidence` is NaN in an original row. The options are those of `paraphrase`, but without a
        form `min_confidence` is 0.2, so that the rows get as many rewrites each.
        """
        from polarized_vae.augmentation.frames import augment_frame
        from polarized_vae.augmentation.variants import least_confidence

        least = least_confidence(min_confidence, self._medium.CHECKS, form)
        paraphrase = partial(self.paraphrase, form=form, keep=keep, min_confidence=least)
        return augment_frame(paraphrase, frame, count, text_column)

    def reconstruct(self, texts: Examples, *, decoding: Decoding = Decoding()) -> list[Output]:
        """Each text, encoded and decoded."""
        return self.transfer(texts, decoding=decoding)

    def sample(self, count: int, *, decoding: Decoding = Decoding()) -> list[Output]:
        """New texts, decoded from `count` draws from the prior."""
        require_at_least(0, "count", count)
        generator = inference.random_stream(decoding)
        sizes = {name: subspace.size for name, subspace in self.config.subspaces.items()}
        codes = {name: torch.randn(count, size, generator=generator) for name, size in sizes.items()}
        return self._medium.write(self._network, codes, None, decoding, generator)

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
        shares = dict.fromkeys(
            [subspace] if subspace else self.subspaces, torch.linspace(0, 1, steps).tolist()
        )
        return self._between(start, end, shares, steps, decoding)

    def blend(
        self, start: Example, end: Example, shares: Mapping[str, float], *, decoding: Decoding = Decoding()
    ) -> Output:
        """`start`, with each named subspace moved its share of the way, from 0 to 1, towards `end`."""
        for name, share in shares.items():
            if not 0 <= share <= 1:
                raise InputError(f"The share of '{name}' is {share:g}. Give 0 to 1.")
        moving = {name: [float(share)] for name, share in shares.items()}
        return self._between(start, end, moving, 1, decoding)[0]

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

    def _request(
        self,
        texts: Examples,
        exemplars: Mapping[str, Examples],
        to: Mapping[str, Values] | None,
        decoding: Decoding,
        strength: float,
        count: int = 1,
        **options: Any,
    ) -> Request:
        values, listed = to or {}, self._medium.listed
        # A subspace may have an option's name, and then the argument is its exemplar.
        claimed = {name: options.pop(name) for name in self.subspaces if options.get(name) is not None}
        exemplars = {**exemplars, **claimed}
        self._check([*exemplars, *values])
        if twice := values.keys() & exemplars:
            raise InputError(f"'{min(twice)}' is given both an exemplar and a value. Keep one.")
        exemplars = {name: listed(given) for name, given in exemplars.items()}
        return self._with_options(
            Request(listed(texts), decoding, exemplars, values, strength, count), **options
        )

    def _with_options(self, request: Request, **options: Any) -> Request:
        given = {name: value for name, value in options.items() if value is not None}
        if given and not self._medium.CHECKS:
            raise InputError(
                f"This model has no option {min(given)} (--{min(given).replace('_', '-')}). "
                "Drop it, or use english-base or a model of the recipe 'pretrained'."
            )
        return replace(request, **given)

    def _between(
        self, start: Example, end: Example, shares: Mapping[str, list[float]], count: int, decoding: Decoding
    ) -> list[Output]:
        self._check(shares)
        request = Request(self._medium.listed([start, end]), decoding, count=count, shares=shares)
        return self._medium.interpolate(self._network, request)
