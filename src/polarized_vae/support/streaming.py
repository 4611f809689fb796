"""Work through any number of inputs in flat memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from polarized_vae.support.errors import ExampleError

CHUNK = 4096
_SMALLEST_RETRY = 32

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
