"""The seam between the core and what its examples are. Each kind of example implements `Medium`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

import torch
from torch import Tensor, nn

from polarized_vae.arrays import ArrayCodec, Stack
from polarized_vae.config import Config, Decoding, EncoderConfig
from polarized_vae.data import Corpus
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from polarized_vae.model.network import Network

Codec: TypeAlias = Vocabulary | ArrayCodec  # fitted to the training data, and stored in the model folder
Inputs: TypeAlias = Sequences | Stack  # the core uses only `len`, `select` and `lengths` (0 for a blank)
Example: TypeAlias = Any  # a text; or a path, a file's bytes or an array
Examples: TypeAlias = Any  # one example, or an iterable of them
Output: TypeAlias = Any  # a text, or an array

OwnCodec = TypeVar("OwnCodec", bound=Codec)
OwnInputs = TypeVar("OwnInputs", bound=Inputs)


class Medium(ABC, Generic[OwnCodec, OwnInputs]):
    blank: Output  # what a blank example gives
    suffix: str  # of a file that holds one output
    sample_rate: int | None = None

    def __init__(self, config: Config, codec: OwnCodec) -> None:
        self.config, self.codec = config, codec

    @staticmethod
    @abstractmethod
    def codec_type(config: Config) -> type[OwnCodec]: ...

    @staticmethod
    @abstractmethod
    def usable(corpus: Corpus, config: Config, role: str) -> Corpus:
        """The examples that training can use, with a warning about any others."""

    @classmethod
    @abstractmethod
    def fit(cls, corpus: Corpus, config: Config) -> OwnCodec: ...

    @classmethod
    def extend(cls, codec: OwnCodec, corpus: Corpus, config: Config) -> OwnCodec:
        """The codec of a model that is to be fine-tuned on `corpus`."""
        return codec

    @abstractmethod
    def encoder(self, config: EncoderConfig) -> nn.Module:
        """A module from inputs to features [examples, its `output_size`]."""

    @abstractmethod
    def decoder(self, latent_size: int) -> nn.Module:
        """A module from codes, inputs and a random generator to the inputs' negative log-likelihood."""

    @abstractmethod
    def listed(self, examples: Examples) -> list[Example]: ...

    @abstractmethod
    def read(self, examples: Sequence[Example]) -> OwnInputs:
        """Refuses, with an `ExampleError`, an example that the model cannot read."""

    @abstractmethod
    def read_corpus(self, corpus: Corpus) -> OwnInputs: ...

    @abstractmethod
    def write(
        self,
        network: "Network",
        codes: Tensor,
        sources: OwnInputs | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[Output]:
        """An output for each code. `sources` are the examples that a decoder may copy from."""

    @abstractmethod
    def to_bytes(self, output: Output) -> bytes: ...

    @abstractmethod
    def describe(self) -> str:
        """What the model reads, for the log and the card: a phrase such as "vectors of 8 numbers"."""

    def conform(self, example: Example) -> Output:
        return example

    def shown(self, corpus: Corpus, inputs: OwnInputs, count: int) -> list[str]:
        """Examples whose transfers are printed during training."""
        return []
