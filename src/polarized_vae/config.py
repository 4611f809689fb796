"""Typed configuration. The defaults are the paper's, completed from its authors' code."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from polarized_vae.support.errors import InputError, unknown_choice

MAX_SIZE = 4096

Size = Annotated[int, Field(ge=1, le=MAX_SIZE)]
Count = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Side = Annotated[int, Field(ge=1, le=256)]  # pixels
SampleRate = Annotated[int, Field(ge=4000, le=48_000)]  # Hz
Bands = Annotated[int, Field(ge=8, le=256)]
Seconds = Annotated[float, Field(ge=0.1, le=30)]

MAX_SUBSPACES = 32
MAX_WEIGHTS = 250_000_000  # 1 GB, and four times that in training
_ARRAY_KINDS = {"vectors": ("mlp",), "table": ("mlp",), "images": ("conv", "mlp"), "audio": ("conv", "mlp")}

# These already mean something as columns, as JSON keys or as arguments of `transfer`.
RESERVED_NAMES = ("text", "reference", "output", "decoding", "candidates", "count", "to", "strength", "path")

# Settings that the first release lacked, with the values that act as it did.
_FIRST_TEXT, _FIRST_SUBSPACE = {"learn_spans": True, "hash_unknown": False}, {"independence": 0.0}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspelt_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise unknown_choice("key", str(key), cls.model_fields)
        return values

    @classmethod
    def parse(cls, values: object) -> Self:
        """The validated section. Refuses bad values with an `InputError` that gives the key's path."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            path = ".".join(map(str, first["loc"]))
            cause = first.get("ctx", {}).get("error") or f"{first['msg']}, not {first['input']!r}."
            if first["type"] == "missing":
                cause = "It is required."
            raise InputError(f"Bad setting{f' at {path}' if path else ''}: {cause}") from None


class MiningConfig(Section):
    """How a criterion picks examples. Thresholds are in its own unit; None takes its default."""

    alike: float | None = None
    unlike: float | None = None
    positives: Annotated[int, Field(ge=1, le=64)] = 8
    parser: Path | None = None
    depth: Count | None = None  # of the levels of a tree that are compared; None is all


class EncoderConfig(Section):
    kind: Literal[
        "lstm", "bag", "subwords", "structure", "sentence", "gru", "pooled", "mlp", "conv", "linear"
    ] = "lstm"
    embedding_size: Size = 100
    hidden_size: Size = 128
    direct: bool = False  # its features are the posterior's mean, so embedding_size follows the size


class MultitaskConfig(Section):
    """Weights of the losses that make a subspace's code predict something on its own."""

    bag_of_words: Weight = 0.0
    word_position: Weight = 0.0
    tree: Weight = 0.0


class MemoryConfig(Section):
    """The decoder may copy the words of the example that gives a subspace. The rates act in training."""

    roles: bool = True
    coverage: bool = True
    dropout: Rate = 0.2
    drop_words: Rate = 0.1
    add_words: Share = 0.5
    hide_words: Rate = 0.1


class SubspaceConfig(Section):
    size: Size = 16
    encoder: EncoderConfig = EncoderConfig()
    criterion: str = "none"
    mining: MiningConfig = MiningConfig()
    proximity: str = "cosine"
    margin: Weight = 1.0
    weight: Weight = 10.0
    kl_weight: Weight = 0.3
    negatives: Annotated[int, Field(ge=1, le=256)] = 4
    negatives_from: Literal["random", "nearest"] = "random"
    mined_negative: bool = False
    compare: Literal["means", "samples"] = "means"
    loss: Literal["margin", "infonce"] = "margin"
    temperature: Annotated[float, Field(gt=0)] = 0.05
    from_positive: Share = 0.0
    independence: Weight = 0.0  # of the penalty on what its code says about the polarized subspaces
    multitask: MultitaskConfig = MultitaskConfig()
    memory: MemoryConfig | None = None
    values: tuple[str, ...] | tuple[float, ...] = ()  # that it can be steered to; training fills them in

    @field_validator("encoder")
    @classmethod
    def _size_direct(cls, encoder: EncoderConfig, info: ValidationInfo) -> EncoderConfig:
        if not encoder.direct or "size" not in info.data:
            return encoder
        if encoder.kind not in ("bag", "subwords", "sentence"):
            raise InputError(
                "A direct encoder is of the kind 'bag', 'subwords' or 'sentence'. Set encoder.direct=false."
            )
        return encoder.model_copy(update={"embedding_size": info.data["size"]})

    @property
    def polarized(self) -> bool:
        return self.weight > 0 and self.criterion != "none"

    @property
    def labelled(self) -> bool:
        """Whether its values are the data's own labels or numbers, which some words may reveal."""
        kind = self.criterion.partition(":")[0]
        return kind in ("label", "value") or (kind == "custom" and bool(self.values))

    @property
    def needs_positives(self) -> bool:
        return self.polarized or (self.from_positive > 0 and self.criterion != "none")


class TextConfig(Section):
    lowercase: bool = True
    vocabulary_size: Annotated[int, Field(ge=3, le=1_000_000)] = 20_000
    min_count: Count = 2
    max_words: Size = 100
    learn_spans: bool = False  # whether long numbers, links and codes may join the vocabulary
    hash_unknown: bool = True  # whether each unknown word has a vector of its own


class ImagesConfig(Section):
    max_side: Side = 64


class AudioConfig(Section):
    rate: SampleRate | None = None  # None: the data's commonest, up to 16,000
    bands: Bands = 80
    max_seconds: Seconds = 5.0


class TableConfig(Section):
    features: tuple[str, ...] = ()  # its columns of numbers; training fills them in


class DecoderConfig(Section):
    kind: Literal["lstm", "transformer", "editor", "pretrained", "infiller", "mlp", "conv", "none"] = "lstm"
    embedding_size: Size = 100
    hidden_size: Size = 128
    dropout: Rate = 0.5
    word_dropout: Rate = 0.0
    code_dropout: Rate = 0.0
    max_words: Size = 30


class PretrainedConfig(Section):
    """A model is named by its folder, or by its id on the Hugging Face Hub with an optional @REVISION."""

    backbone: str = "facebook/bart-base@aadd2ab0ae0c8268c7c9693540e9904811f36177"
    sentence_encoder: str = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
    rank: Annotated[int, Field(ge=1, le=256)] = 32  # of the adapters
    check: str | None = None  # a file of weights; None is the bundled English check
    minimal_pairs: bool = True  # whether an editor also learns from the bundled pairs that match its labels


class EmbeddingsConfig(Section):
    backbone: str | None = None  # a frozen encoder of text or images, named as in `PretrainedConfig`
    separate: bool = True  # whether a subspace is kept from reading the other subspaces' labels and numbers


class ErasureConfig(Section):
    interactions: Annotated[int, Field(ge=0, le=1024)] = 128  # with the context; 0 makes erasure linear


class TrainingConfig(Section):
    epochs: Count = 30
    min_steps: Count = 1
    max_steps: Count | None = None
    max_minutes: Annotated[float, Field(gt=0)] | None = None
    patience: Count | None = None  # validations without a new best, after which training stops
    balance_constructions: bool = False
    batch_size: Annotated[int, Field(ge=2, le=8192)] = 128
    learning_rate: Annotated[float, Field(gt=0)] = 0.001
    final_learning_rate: Weight | None = None
    max_gradient_norm: Annotated[float, Field(gt=0)] = 5.0
    kl_anneal_steps: Annotated[int, Field(ge=0)] = 5000
    softmax_words: Count | None = 1024
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    validate_every: Count = 500
    dev_examples: Count = 2000
    seed: Seed = 0


class Config(Section):
    """Everything that decides what a training run produces."""

    medium: Literal["text", "vectors", "table", "images", "audio"] = "text"
    subspaces: Annotated[dict[str, SubspaceConfig], Field(min_length=1)]
    text: TextConfig = TextConfig()
    images: ImagesConfig = ImagesConfig()
    audio: AudioConfig = AudioConfig()
    table: TableConfig | None = None
    decoder: DecoderConfig = DecoderConfig()
    pretrained: PretrainedConfig | None = None
    embeddings: EmbeddingsConfig | None = None
    erasure: ErasureConfig | None = None
    training: TrainingConfig = TrainingConfig()

    @field_validator("subspaces")
    @classmethod
    def _check_names(cls, subspaces: dict[str, SubspaceConfig]) -> dict[str, SubspaceConfig]:
        if len(subspaces) > MAX_SUBSPACES:
            raise InputError(f"There are {len(subspaces):,} subspaces. Keep at most {MAX_SUBSPACES}.")
        for name in subspaces:
            if name.lower() in RESERVED_NAMES or not re.fullmatch(r"[^\W\d][\w-]*", name):
                raise InputError(
                    f"'{name}' cannot name a subspace. Use letters, digits, _ and -, starting with a "
                    f"letter, and none of: {', '.join(RESERVED_NAMES)}."
                )
        if len(holders := [name for name, subspace in subspaces.items() if subspace.memory]) > 1:
            raise InputError(f"Only one subspace can have a memory. Set subspaces.{holders[1]}.memory=null.")
        return subspaces

    @model_validator(mode="after")
    def _check_decoder(self) -> Self:
        if self.decoder.kind == "transformer" and (not self.copied or self.decoder.hidden_size % 4):
            raise InputError(
                "A Transformer decoder needs a subspace with a memory, and a hidden_size that 4 divides. "
                "Start from the recipe 'strong', or set decoder.kind=lstm."
            )
        if self.decoder.kind == "editor" and not self.copied:
            raise InputError(
                "No subspace holds the text's words, so there would be nothing to edit. "
                "Add one, such as --subspace content=overlap, or use the recipe 'paper'."
            )
        if self.edits and self.parsed:
            raise InputError(
                "The editor reads without the parser, so it cannot have an encoder of the kind 'structure' "
                "or multitask.tree. Drop those, or use the recipe 'strong'."
            )
        return self

    @model_validator(mode="after")
    def _check_pretrained(self) -> Self:
        wanted = self.decoder.kind in ("pretrained", "infiller")
        if wanted != bool(self.pretrained) or (wanted and not self.copied):
            raise InputError(
                "A pretrained decoder needs decoder.kind=pretrained, the section 'pretrained' and a "
                "subspace with a memory. Start from the recipe 'pretrained'."
            )
        for name, own in self.subspaces.items():
            if own.encoder.kind == "pooled" and self.decoder.kind != "infiller":
                raise InputError(
                    f"The encoder 'pooled' goes with decoder.kind=infiller. Change subspaces.{name}, or use "
                    "the recipe 'pretrained' with a subspace of labels."
                )
            if wanted != (own.encoder.kind in ("sentence", "gru", "pooled")) or (
                wanted and own.multitask != MultitaskConfig()
            ):
                raise InputError(
                    "The encoders 'sentence' and 'gru' go with a pretrained decoder, which takes no others "
                    f"and no multitask losses. Change subspaces.{name}, or the recipe."
                )
        return self

    @model_validator(mode="after")
    def _check_embeddings(self) -> Self:
        marks = [own.encoder.kind == "linear" for own in self.subspaces.values()]
        if len({bool(self.embeddings), not self.decodes, *marks}) > 1:
            raise InputError(
                "The section 'embeddings', encoders of the kind 'linear' and decoder.kind=none go together. "
                "Start from the recipe 'embeddings'."
            )
        if not self.embeddings:
            if self.erasure and self.medium in ("text", "images", "audio"):
                raise InputError(f"Erasure acts on vectors. For {self.medium}, use the recipe 'embeddings'.")
            return self
        if self.medium == "audio":
            raise InputError("The recipe 'embeddings' reads no audio. Embed the clips, and give the vectors.")
        if bool(self.embeddings.backbone) != (self.medium in ("text", "images")):
            raise InputError("Text and images need a --backbone, and numbers take none. Add it, or drop it.")
        if any(own.memory or own.multitask != MultitaskConfig() for own in self.subspaces.values()):
            raise InputError("memory and multitask need a decoder, and this recipe has none. Drop them.")
        return self

    @model_validator(mode="after")
    def _check_medium(self) -> Self:
        if self.embeddings:
            return self
        kinds = {f"subspaces.{name}.encoder": own.encoder.kind for name, own in self.subspaces.items()}
        allowed = _ARRAY_KINDS.get(self.medium)
        for key, kind in (kinds | {"decoder": self.decoder.kind}).items():
            if (kind not in allowed) if allowed else kind in ("mlp", "conv"):
                hint = (
                    f"Set it to {' or '.join(allowed)}" if allowed else "Set medium, or choose another kind"
                )
                raise InputError(f"{key}.kind is {kind}, which does not suit {self.medium}. {hint}.")
        for name, own in self.subspaces.items():
            if allowed and (own.memory or own.multitask != MultitaskConfig()):
                raise InputError(
                    f"memory and multitask act on words, and {self.medium} have none. Drop them from {name}."
                )
        return self

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        """An estimate, so that nothing is allocated. Arrays are counted again once they have a shape."""
        words = self.text.vocabulary_size * (self.medium == "text")
        decoder, latent = self.decoder, sum(own.size for own in self.subspaces.values())
        width = decoder.embedding_size + decoder.hidden_size
        weights = words * width + (width + latent) * decoder.hidden_size * (32 if words else 1)
        for own in self.subspaces.values():
            width = own.encoder.embedding_size + own.encoder.hidden_size
            rows = words and max(words, 8192)  # `subwords` has a table of its own
            weights += rows * own.encoder.embedding_size + words * own.size * bool(own.multitask.bag_of_words)
            weights += width * (own.encoder.hidden_size * (8 if words else 1) + 4 * own.size)
        require_model_size(weights)
        return self

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        return cls.parse(stored).as_when_stored(stored)

    def as_when_stored(self, stored: Mapping[str, Any]) -> Self:
        """With each setting that is newer than `stored` put to the value that acts as that release did."""

        def older(section: Section, first: dict[str, Any], known: Mapping[str, Any]) -> Section:
            return section.model_copy(update={key: first[key] for key in first.keys() - known.keys()})

        subspaces = {
            name: older(own, _FIRST_SUBSPACE, stored["subspaces"].get(name, {}))
            for name, own in self.subspaces.items()
        }
        text = older(self.text, _FIRST_TEXT, stored.get("text", {}))
        erasure = self.erasure if stored.get("erasure") else None
        return self.model_copy(update={"text": text, "subspaces": subspaces, "erasure": erasure})

    def stored(self) -> dict[str, Any]:
        """As JSON. An unset optional section is left out, as an older release would refuse its key."""
        return {key: value for key, value in self.model_dump(mode="json").items() if value is not None}

    @property
    def decodes(self) -> bool:
        return self.decoder.kind != "none"

    @property
    def copied(self) -> str | None:
        """The subspace whose example the decoder copies words from."""
        return next((name for name, subspace in self.subspaces.items() if subspace.memory), None)

    @property
    def source(self) -> str:
        """The subspace whose example supplies an output's content."""
        return self.copied or next(iter(self.subspaces))

    @property
    def edits(self) -> bool:
        return self.decoder.kind == "editor" and self.copied is not None

    @property
    def infills(self) -> bool:
        return self.decoder.kind == "infiller"

    @property
    def bank_subspace(self) -> str | None:
        """In a copying model, the subspace that reads only structure. The bank supplies its exemplars."""
        blind = (name for name, subspace in self.subspaces.items() if subspace.encoder.kind == "structure")
        return next((name for name in blind if self.copied not in (None, name) and not self.edits), None)

    @property
    def parsed(self) -> bool:
        """Whether the model reads each sentence with the parser."""
        return not self.pretrained and any(
            (subspace.memory and not self.edits)
            or subspace.encoder.kind == "structure"
            or subspace.multitask.tree
            for subspace in self.subspaces.values()
        )


def require_model_size(weights: int) -> None:
    if weights > MAX_WEIGHTS:
        raise InputError(
            f"The model would have up to {weights:,} weights, and the limit is {MAX_WEIGHTS:,}. Use "
            "fewer subspaces, or lower the sizes of the encoders, the decoder or the vocabulary."
        )


class Decoding(Section):
    """How latent codes become text: greedily, unless `beam` or `temperature` says otherwise.

    Where neither does, a model that copies words writes several candidates for a transfer and returns the
    best. `meaning_weight` scales what it costs there to drop, add or move words; `rank=False` turns it off.
    With `protect=False`, a model that is not pretrained decodes each text whole and may lose its spans.
    """

    rank: bool = True
    protect: bool = True
    meaning_weight: Weight = 1.0
    beam: Annotated[int, Field(ge=1, le=64)] = 1
    temperature: Weight = 0.0
    top_p: Annotated[float, Field(gt=0, le=1)] = 1.0
    sample_posterior: bool = False
    max_words: Size | None = None
    seed: Seed | None = None

    @property
    def ranks(self) -> bool:
        return self.rank and self.beam == 1 and not self.temperature

    @model_validator(mode="after")
    def _one_method(self) -> Self:
        if self.beam > 1 and self.temperature > 0:
            raise InputError("Beam search does not sample. Give a beam or a temperature, not both.")
        if self.top_p < 1 and self.temperature == 0:
            raise InputError("top_p only acts on sampled decoding. Give a temperature above 0 too.")
        return self
