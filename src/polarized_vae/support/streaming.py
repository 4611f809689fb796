"""Work through any number of inputs in flat memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from polarized_vae.support.errors import ExampleError

CHUNK = 4096
# A chunk is a few seconds' work. It is cut by size, not by the clock, since batches can sway an output.
SEARCH_CHARACTERS = 1600  # where several candidates are decoded for each text
QUICK_CHARACTERS = 32_000
_SMALLEST_RETRY = 32

In = TypeVar("In")
Out = TypeVar("Out")


def sized_chunks(
    inputs: Iterable[In], size_of: Callable[[In], int], size: int, most: int = CHUNK
) -> Iterator[list[In]]:
    """A chunk ends with the input that fills `size`, or with the `most`-th, and no input is read ahead."""
    chunk, filled = [], 0
    for each in inputs:
        chunk.append(each)
        filled += size_of(each)
        if filled >= size or len(chunk) >= most:
            yield chunk
            chunk, filled = [], 0
    if chunk:
        yield chunk


def despite_faults(work: Callable[[list[In]], Iterable[Out]], inputs: list[In]) -> list[Out | ExampleError]:
    """For each input its result, or the error that `work` raised about it and was then tried without.

    The batch halves with each fault and doubles with each success, so the work stays linear in the inputs.
    """
    answers: dict[int, Out | ExampleError] = {}
    waiting, size = deque(range(len(inputs))), len(inputs)
    while waiting:
        batch = [waiting.popleft() for _ in range(min(size, len(waiting)))]
        try:
            results = list(work([inputs[index] for index in batch]))
        except ExampleError as error:
            faulty = batch.pop(error.index)
            answers[faulty] = ExampleError(faulty, error.fault)
            waiting.extendleft(reversed(batch))
            size = max(size // 2, _SMALLEST_RETRY)
        else:
            answers.update(zip(batch, results, strict=True))
            size *= 2
    return [answers[index] for index in range(len(inputs))]
