"""Dynamic programs over sets of brackets that do not cross. A set scores the sum of its spans' scores.

Arrays are [sentences, spans], with spans in the order of `span_bounds`.
"""

import numpy as np

from polarized_vae.support.jit import njit


def span_bounds(length: int) -> tuple[np.ndarray, np.ndarray]:
    """The start and the end of every span of a sentence."""
    starts, ends = np.triu_indices(length + 1, k=1)
    return starts, ends


@njit(nogil=True)
def span_index(start: int, end: int, length: int) -> int:
    return start * (2 * length - start + 1) // 2 + end - start - 1


@njit(nogil=True)
def best_brackets(scores: np.ndarray, length: int) -> np.ndarray:
    """CKY: whether each span is in the best set. The whole sentence always is."""
    chosen = np.zeros(scores.shape, np.bool_)
    best = np.zeros((length + 1, length + 1))
    split = np.zeros((length + 1, length + 1), np.int64)
    for row in range(len(scores)):
        for start in range(length - 1, -1, -1):
            for end in range(start + 1, length + 1):
                inner, split[start, end] = 0.0, start + 1
                for middle in range(start + 1, end):
                    if best[start, middle] + best[middle, end] > inner:
                        inner, split[start, end] = best[start, middle] + best[middle, end], middle
                best[start, end] = inner + max(scores[row, span_index(start, end, length)], 0.0)
        pending = [(0, length)]
        while pending:
            start, end = pending.pop()
            index = span_index(start, end, length)
            chosen[row, index] = scores[row, index] > 0 or end - start == length
            if end - start > 1:
                pending.append((start, split[start, end]))
                pending.append((split[start, end], end))
    return chosen


@njit(nogil=True)
def bracket_marginals(scores: np.ndarray, length: int) -> np.ndarray:
    """Inside-outside: each span's chance of being a bracket, when a set's chance goes as exp(score)."""
    marginals = np.zeros(scores.shape, np.float32)
    for row in range(len(scores)):
        # Log weights of a span as one child, as two or more siblings, and as either.
        child, siblings, either = np.zeros((3, length + 1, length + 1))
        for start in range(length - 1, -1, -1):
            for end in range(start + 1, length + 1):
                score = scores[row, span_index(start, end, length)]
                if end - start == 1:
                    child[start, end] = either[start, end] = np.logaddexp(score, 0.0)
                    continue
                total = -np.inf
                for middle in range(start + 1, end):
                    total = np.logaddexp(total, child[start, middle] + either[middle, end])
                siblings[start, end], child[start, end] = total, total + score
                either[start, end] = np.logaddexp(total, total + score)
        # The chance that a tree uses the span in each role, handed down from the whole sentence.
        as_child, as_either = np.zeros((2, length + 1, length + 1))
        as_either[0, length] = 1.0
        for start in range(length):
            for end in range(length, start, -1):
                index = span_index(start, end, length)
                reached = as_child[start, end] + as_either[start, end]
                bracketed = 1 / (1 + np.exp(-np.float64(scores[row, index])))
                if end - start == 1:
                    marginals[row, index] = reached * bracketed
                    continue
                marginals[row, index] = as_child[start, end] + as_either[start, end] * bracketed
                for middle in range(start + 1, end):
                    flow = reached * np.exp(child[start, middle] + either[middle, end] - siblings[start, end])
                    as_child[start, middle] += flow
                    as_either[middle, end] += flow
    return marginals
