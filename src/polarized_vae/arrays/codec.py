"""What vectors, images and audio share: fitting to the data, standardising, and being stored."""

import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from pydantic import Field

from polarized_vae.arrays.sources import Example, Opened, Opener, Unreadable, is_blank, name_of
from polarized_vae.arrays.stack import Stack
from polarized_vae.config import Config, Section
from polarized_vae.data import examples_in, is_table
from polarized_vae.support.errors import ExampleError, InputError

logger = logging.getLogger(__name__)

MAX_STACK_BYTES = 8 * 2**30  # examples are held in memory
_FARTHEST = 1e4  # standard deviations from the mean

Result = TypeVar("Result")


class Layout(Section):
    """What was fitted. `mean` and `scale` have a number for each place along an array's first axis."""

    mean: tuple[float, ...] = (0.0,)
    scale: tuple[Annotated[float, Field(gt=0)], ...] = (1.0,)


Fitted = TypeVar("Fitted", bound=Layout)


class ArrayCodec(ABC, Generic[Fitted]):
    """Examples to arrays of `shape`, and back: channels first, then no, one or two axes of a grid."""

    FILES: ClassVar[tuple[str, ...]] = ("arrays.json",)
    suffix: ClassVar[str]
    layout_type: ClassVar[type[Layout]]
    stored_as: ClassVar[type] = np.float16
    fitted_on: ClassVar[int | None] = 512  # examples

    def __init__(self, layout: Fitted) -> None:
        self.layout = layout
        self._said: set[str] = set()

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]: ...

    @abstractmethod
    def describe(self) -> str: ...

    @staticmethod
    @abstractmethod
    def is_one(array: np.ndarray) -> bool:
        """Whether this is one example, and not a stack of them."""

    @abstractmethod
    def to_bytes(self, output: np.ndarray) -> bytes: ...

    @classmethod
    @abstractmethod
    def _lay_out(cls, examples: Sequence[Example], config: Config) -> Fitted: ...

    @abstractmethod
    def _conform(self, source: Opened, name: str) -> np.ndarray:
        """The example in the form of an output: at the model's size or rate, and with its channels."""

    @abstractmethod
    def _features(self, array: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _output(self, features: np.ndarray) -> np.ndarray: ...

    def _scale(self, variances: np.ndarray) -> np.ndarray:
        return np.full_like(variances, np.sqrt(variances.mean()))

    def _extras(self, variances: np.ndarray) -> dict[str, Any]:
        """What else its layout takes from the data."""
        return {}

    @classmethod
    def fit(cls, examples: Sequence[Example], config: Config) -> Self:
        """Takes the shape, mean and spread from a sample. Refuses what `encode` refuses."""
        chosen = set(np.random.default_rng(0).permutation(len(examples))[: cls.fitted_on].tolist())
        sample = [example if row in chosen else None for row, example in enumerate(examples)]
        codec = cls(cls._lay_out(sample, config))
        mean, variance = _moments_of(codec._features(array) for _, array in read_each(sample, codec._conform))
        scale = codec._scale(variance)
        fitted = {"mean": mean.tolist(), "scale": np.where(scale > 0, scale, 1).tolist()}
        codec.layout = codec.layout.parse(codec.layout.model_dump() | fitted | codec._extras(variance))
        return codec

    @classmethod
    def load(cls, folder: Path) -> Self:
        layout: Any = cls.layout_type.model_validate_json((folder / cls.FILES[0]).read_bytes())
        codec = cls(layout)
        if not len(layout.mean) == len(layout.scale) == codec.shape[0]:
            raise ValueError("The mean and scale do not fit the shape.")
        return codec

    def save(self, folder: Path) -> None:
        (folder / self.FILES[0]).write_text(self.layout.model_dump_json())

    def listed(self, examples: Example | Iterable[Example]) -> list[Example]:
        return listed(examples, self.is_one)

    def read(self, example: Example) -> np.ndarray | None:
        return dict(read_each([example], self._conform)).get(0)

    def encode(self, examples: Sequence[Example]) -> Stack:
        """Refuses, with an `ExampleError`, what cannot be read or does not fit. None and "" are blanks."""
        # A path that is given many times, as one exemplar for all is, is read once.
        first: dict[object, int] = {}
        keys = (example if isinstance(example, str) else row for row, example in enumerate(examples))
        places = np.array([first.setdefault(key, row) for row, key in enumerate(keys)], np.int64)
        distinct = [example if places[row] == row else None for row, example in enumerate(examples)]
        size = len(examples) * math.prod(self.shape) * np.dtype(self.stored_as).itemsize
        if size > MAX_STACK_BYTES:
            raise InputError(
                f"{len(examples):,} examples would take {size / 2**30:.0f} GB as {self.describe()}, and the "
                f"limit is {MAX_STACK_BYTES >> 30} GB. Give fewer, or lower "
                "images.max_side or audio.bands."
            )
        values: np.ndarray = np.zeros((len(examples), *self.shape), self.stored_as)
        lengths = np.zeros(len(examples), np.int64)
        mean, scale = self._moments()

        def standardised(source: Opened, name: str) -> np.ndarray:
            features = (self._features(self._conform(source, name)) - mean) / scale
            if (np.abs(features) > _FARTHEST).any():
                raise Unreadable(
                    f"is over {_FARTHEST:,.0f} standard deviations from the training data. Check its units."
                )
            return features

        for row, features in read_each(distinct, standardised):
            values[row], lengths[row] = features, 1
        return Stack(values, places, lengths[places])

    def decode(self, values: np.ndarray) -> list[np.ndarray]:
        mean, scale = self._moments()
        return [self._output(each * scale + mean) for each in values]

    def _moments(self) -> np.ndarray:
        return np.reshape([self.layout.mean, self.layout.scale], (2, -1) + (1,) * (len(self.shape) - 1))

    def _say_once(self, topic: str, message: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            logger.warning("%s", message)


def listed(examples: Example | Iterable[Example], is_one: Callable[[np.ndarray], bool]) -> list[Example]:
    if is_table(examples):
        table: Any = examples
        if not (hasattr(table, "iloc") and all(kind.kind in "biuf" for kind in table.dtypes)):
            return examples_in(table, paths=True)
        return list(table.to_numpy(float, na_value=np.nan))
    if isinstance(examples, np.ndarray) and examples.dtype.kind not in "OUT":
        return [examples] if not examples.ndim or is_one(examples) else list(examples)
    one = isinstance(examples, str | bytes) or not isinstance(examples, Iterable)
    return [examples] if one else list(examples)  # type: ignore[arg-type, list-item]


def _moments_of(arrays: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each channel's mean and variance, by Welford's running sums."""
    mean = squares = np.zeros(1)
    for count, array in enumerate(arrays, 1):
        grid = array.reshape(len(array), -1).astype(float)
        shift = grid.mean(1) - mean
        mean, squares = mean + shift / count, squares + grid.var(1) + shift**2 * (count - 1) / count
    return mean, squares / count


def read_each(
    examples: Sequence[Example], read: Callable[[Opened, str], Result]
) -> Iterator[tuple[int, Result]]:
    """The place of each example that is not blank, and what `read` makes of it and its name."""
    opener = Opener()
    for index, example in enumerate(examples):
        if not is_blank(example):
            try:
                yield index, read(opener(example), name_of(example))
            except Unreadable as error:
                raise ExampleError(index, f"is {name_of(example)}, which {error}") from None
