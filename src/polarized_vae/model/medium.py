"""The interface between the core and one kind of model. `media.py` lists those that implement it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config, Decoding, EncoderConfig
from polarized_vae.data import Corpus
from polarized_vae.model import inference
from polarized_vae.model.aligned import AlignedRequest
from polarized_vae.model.inputs import Example, Examples, Inputs, Output
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.support.errors import InputError

OwnCodec = TypeVar("OwnCodec")
OwnInputs = TypeVar("OwnInputs", bound=Inputs)


class Medium(ABC, Generic[OwnCodec, OwnInputs]):
    """Reads examples, builds the encoders and the decoder, and turns codes into outputs.

    Its codec is whatever it fits to the training data and stores beside the weights, such as a vocabulary.
    """

    FORMAT_VERSION: ClassVar[int] = 1  # of its model folders
    FILES: ClassVar[tuple[str, ...]]  # every file that `save` may write
    RANKS: ClassVar[bool] = False  # whether a transfer returns the best of `candidates`
    CHECKS: ClassVar[bool] = False  # whether it gives each candidate a confidence, and knows forms by name

    # For fine-tuning, by parts of their names: the weights that `adapt` finds anew, and those that gain rows.
    REFITTED_WEIGHTS: ClassVar[tuple[str, ...]] = ()
    GROWING_WEIGHTS: ClassVar[tuple[str, ...]] = ()
    SHARED_WEIGHTS: ClassVar[tuple[str, ...]] = ()  # all that it takes from a model of another medium

    blank: Output  # what a blank example gives
    suffix: str  # of a file that holds one output
    sample_rate: int | None = None

    def __init__(self, config: Config, codec: OwnCodec) -> None:
        self.config, self.codec = config, codec

    # The model folder

    @classmethod
    def files(cls, config: Config) -> tuple[str, ...]:
        """Those of `FILES` that a model with this configuration has."""
        return cls.FILES

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, config: Config) -> OwnCodec: ...

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @abstractmethod
    def describe(self) -> str:
        """What the model reads, for the log and the card: a phrase such as "vectors of 8 numbers"."""

    # The network

    @abstractmethod
    def encoder(self, config: EncoderConfig) -> nn.Module:
        """A module from inputs to features [examples, its `output_size`]."""

    @abstractmethod
    def decoder(self, latent_size: int) -> nn.Module:
        """A module from codes, inputs and a random generator to the inputs' negative log-likelihood.

        Where a subspace has a memory, the examples that gave its codes follow as a fourth argument.
        """

    def network(self) -> Network:
        return Network(self.config, self.encoder, self.decoder)

    def follow(self, network: Network) -> None:
        """Told the network that it serves, a medium that reads with a model of its own uses that device."""

    # Examples in, outputs out

    @abstractmethod
    def listed(self, examples: Examples) -> list[Example]:
        """One example or several, as a list."""

    @abstractmethod
    def read(self, examples: Sequence[Example]) -> OwnInputs:
        """Refuses, with an `ExampleError`, an example that the model cannot read."""

    @abstractmethod
    def write(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: OwnInputs | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[Output]:
        """An output for each row of `codes`, which are by subspace. A decoder may copy from `sources`."""

    @abstractmethod
    def to_bytes(self, output: Output) -> bytes: ...

    def conform(self, example: Example) -> Output:
        """One example in the form of an output."""
        return example

    # Requests

    def transfer(self, network: Network, request: Request) -> list[Output]:
        """An output for each example. With no exemplars and no values, it is a reconstruction."""
        aligned, decoding = AlignedRequest.of(request, network, self.read), request.decoding
        generator = inference.random_stream(decoding)
        codes, sources = aligned.codes(decoding, generator), aligned.inputs[self.config.source]
        return aligned.in_place(self.write(network, codes, sources, decoding, generator), self.blank)

    def decode(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        words_from: Sequence[Example] | None,
        decoding: Decoding,
    ) -> list[Output]:
        """An output for each row of a user's codes. A decoder that copies gets an example for each."""
        sources = None if words_from is None else self.read(words_from)
        return self.write(network, codes, sources, decoding, inference.random_stream(decoding))

    def candidates(self, network: Network, request: Request) -> list[list[Candidate]]:
        """For each example, up to `request.count` transfers, best first."""
        raise self._not_text("Candidates are")

    def paraphrase(self, network: Network, request: Request) -> list[list[Candidate]]:
        raise self._not_text("Paraphrasing is")

    def erase(self, examples: Sequence[Example], choices: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each choice of subspaces, the examples' vectors [examples, size] without those."""
        raise InputError(
            "This model has no vectors to erase from. Train one with --recipe embeddings, or on vectors. "
            "A model of vectors from an earlier release has to be trained again."
        )

    def interpolate(self, network: Network, request: Request) -> list[Output]:
        """`request.count` outputs between its two examples. A subspace with no shares stays at the first."""
        generator = inference.random_stream(request.decoding)
        codes = self._path(network, request, generator)
        # A decoder may copy from an end only while the copied subspace is still at that end.
        moved = np.array(request.shares.get(self.config.source, [0.0] * request.count))
        sources = self.read(request.examples).select((moved > 0).astype(np.int64))
        if self.config.copied:
            sources.lengths[(moved > 0) & (moved < 1)] = 0
        return self.write(network, codes, sources, request.decoding, generator)

    def _path(self, network: Network, request: Request, generator: torch.Generator) -> dict[str, Tensor]:
        """By subspace, the codes of an interpolation's steps."""
        ends, codes = self.read(request.examples), {}
        if not ends.lengths.all():
            raise InputError("An end of the interpolation is blank. Give two examples.")
        for name in self.config.subspaces:
            first, last = inference.code(network, name, ends, request.decoding, generator)
            codes[name] = first.lerp(
                last, torch.tensor(request.shares.get(name, [0.0] * request.count))[:, None]
            )
        return codes

    def _not_text(self, subject: str) -> InputError:
        return InputError(
            f"{subject} for text, and this model writes {self.config.medium}. Use plain transfer."
        )

    # Training, in the order of the calls

    @classmethod
    def check_data(cls, corpora: Sequence[Corpus], config: Config) -> None:
        """Refuses examples that training cannot use."""

    @classmethod
    @abstractmethod
    def fit(cls, corpus: Corpus, config: Config) -> OwnCodec: ...

    @classmethod
    def extend(cls, codec: OwnCodec, corpus: Corpus, config: Config) -> OwnCodec:
        """In place of `fit`: the codec of a model that is to be fine-tuned on `corpus`."""
        return codec

    def read_corpus(self, corpus: Corpus) -> OwnInputs:
        return self.read(corpus.examples)

    def complete_codec(self, corpus: Corpus, inputs: OwnInputs) -> None:
        """Adds to a codec from `fit` whatever needs the training examples to have been read."""

    @classmethod
    def swaps(cls, config: Config, subspace: str) -> bool:
        """Whether an output can take this subspace from another example."""
        return True

    @classmethod
    def steers(cls, config: Config, subspace: str) -> bool:
        """Whether a subspace whose criterion has values can be steered to them."""
        return True

    def adapt(self, network: Network, inputs: OwnInputs, values: Mapping[str, np.ndarray]) -> None:
        """Initialises a new network from the training data.

        `values` gives, for each subspace that can be steered, the index of each example's value, or -1.
        """

    @classmethod
    def least_steps(cls, network: Network) -> int:
        """That the adapted network needs, however few the examples."""
        return 0

    @classmethod
    def keep_pace(cls, network: Network, done: float) -> None:
        """Is told, before each step of training, the share of the run that is over."""

    @classmethod
    def sampler(cls, config: Config, corpus: Corpus, inputs: OwnInputs) -> AnchorSampler:
        return AnchorSampler(np.arange(len(corpus)))

    def shown(self, corpus: Corpus, inputs: OwnInputs, count: int) -> list[str]:
        """Examples whose transfers are printed during training."""
        return []
