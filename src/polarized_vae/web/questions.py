"""The bodies of the API's requests."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from polarized_vae.web import limits


def _text_or_position(value: Any) -> Any:
    if type(value) not in (str, int):
        raise ValueError("Give a string, or for a model of arrays a position in the data")
    if isinstance(value, str) and len(value) > limits.MAX_CHARACTERS:
        raise ValueError(f"It has {len(value):,} characters, and the limit is {limits.MAX_CHARACTERS:,}")
    return value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Example = Annotated[str | int, BeforeValidator(_text_or_position)]
Batch = Field(max_length=limits.MAX_BATCH)
Exemplars = Annotated[list[Example], Batch, BeforeValidator(_listed)]
Values = Annotated[list[str | float | None], Batch, BeforeValidator(_listed)]
Count = Annotated[int, Field(ge=1, le=limits.MAX_CANDIDATES)]
Describe = Annotated[bool, Field(description="Also give each output's predicted values and marked words.")]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Examples(Question):
    texts: list[Example] = Field(
        max_length=limits.MAX_BATCH,
        validation_alias=AliasChoices("texts", "examples"),
        description="Sentences; for a model of arrays, positions in the data. Also called 'examples'.",
    )


class Checked(Examples):
    keep: list[Annotated[str, Field(max_length=limits.MAX_CHARACTERS)]] | None = Field(
        None, max_length=limits.MAX_BATCH, description="Phrases that every rewrite has to keep."
    )
    min_confidence: float | None = Field(
        None, ge=0, le=1, description="Withhold rewrites under this. Default: the model's own."
    )


class Transfer(Checked):
    take: dict[str, Exemplars] = Field(
        {}, description="By subspace: an exemplar for each text, or one for all."
    )
    to: dict[str, Values] = Field({}, description="By subspace: a value for each text, or one for all.")
    strength: float = Field(
        1.0, ge=0, le=limits.MAX_STRENGTH, description="The share of the way that codes move."
    )
    count: Count | None = Field(None, description="Also give this many candidates for each text.")
    describe: Describe = False


class Paraphrase(Checked):
    form: str | None = Field(None, max_length=100, description="One of the model's forms, such as passive.")
    count: Count = Field(5, description="Candidates for each text.")
    template: str | None = Field(
        None, max_length=limits.MAX_CHARACTERS, description="The top of a tree, such as (S (NP) (VP) (.))."
    )


class Encode(Examples):
    subspaces: list[str] | None = Field(None, max_length=limits.MAX_BATCH, description="Default: all.")


class Search(Examples):
    subspace: str = Field(description="The respect in which neighbours are alike.")
    count: int = Field(5, ge=1, le=limits.MAX_NEIGHBOURS, description="Neighbours for each text.")
    mapped: bool = Field(False, description="Search only the examples on the map.")


class Ends(Question):
    start: Example = Field(description="The example to start from.")
    end: Example = Field(description="The example to move towards.")
    describe: Describe = False


class Interpolate(Ends):
    steps: int = Field(5, ge=2, le=limits.MAX_STEPS, description="Outputs, both ends included.")
    subspace: str | None = Field(None, description="Move only this one.")


class Blend(Ends):
    shares: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(
        description="By subspace: 0 is the start and 1 the end. One that is left out stays at 0."
    )
