"""Work through any number of inputs in flat memory."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from polarized_vae.errors import ExampleError

CHUNK = 4096

In = TypeVar("In")
Out = TypeVar("Out")


def in_chunks(
    work: Callable[[list[In]], Iterable[Out]], inputs: Iterable[In], size: int = CHUNK
) -> Iterator[Out]:
    """The results of `work` on one chunk after another. An `ExampleError` counts from the first input."""
    remaining, done = iter(inputs), 0
    while chunk := list(islice(remaining, size)):
        try:
            yield from work(chunk)
        except ExampleError as error:
            raise ExampleError(done + error.index, error.fault) from None
        done += len(chunk)
