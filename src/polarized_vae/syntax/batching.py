"""Batches of sentences of one length."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator


def equal_length_batches(
    lengths: Iterable[tuple[int, int]], batch_size: Callable[[int], int]
) -> Iterator[list[int]]:
    """Group (index, length) pairs into lists of indices, at most `batch_size(length)` in each."""
    by_length = defaultdict(list)
    for index, length in lengths:
        by_length[length].append(index)
    for length, indices in by_length.items():
        size = max(1, batch_size(length))
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
