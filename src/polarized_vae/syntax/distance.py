"""Tree edit distance (Zhang and Shasha, 1989) at unit costs, over labels and tags but not words."""

from array import array
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from polarized_vae.support.errors import InputError
from polarized_vae.support.jit import njit
from polarized_vae.syntax.tree import Tree

# A distance takes the product of the two trees' costs. A chain of 250 words, each nested to the right of the
# last, costs about 63,000.
MAX_COST = 100_000
_PAIRS_PER_TASK = 1024


def tree_distance(a: Tree, b: Tree) -> int:
    """The fewest insertions, deletions and relabellings of nodes that turn `a` into `b`."""
    return int(Forest([a, b]).distances(np.array([0]), np.array([1]))[0])


class Forest:
    """Trees packed in postorder at nine bytes a node. `trees` is read once and none of it is kept."""

    def __init__(self, trees: Iterable[Tree]) -> None:
        label_ids: dict[str, int] = {}
        labels, leftmost, offsets = array("i"), array("i"), array("q", [0])
        for tree in trees:
            unclaimed: list[int] = []  # leftmost leaves of the subtrees whose parent is yet to come
            nodes = tree.postorder()
            for position, node in enumerate(nodes):
                if node.children:
                    del unclaimed[len(unclaimed) - len(node.children) + 1 :]
                else:
                    unclaimed.append(position)
                leftmost.append(unclaimed[-1])
                labels.append(label_ids.setdefault(node.label, len(label_ids)))
            if len(nodes) ** 2 > MAX_COST and _cost(leftmost[-len(nodes) :]) > MAX_COST:
                raise InputError(
                    f"The tree '{tree!s:.50}' branches too deeply to compare. Split its sentence."
                )
            offsets.append(len(labels))
        self._labels = np.asarray(labels)  # [nodes]
        self._leftmost = np.asarray(leftmost)  # [nodes], counted from the start of the node's tree
        self._offsets = np.asarray(offsets)  # [trees + 1]
        self._is_keyroot = _keyroots(self._leftmost, self._offsets)  # [nodes]

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def distances(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The distance between trees `left[i]` and `right[i]`, in the shape that the two broadcast to."""
        pairs = np.stack(np.broadcast_arrays(left, right), axis=-1).astype(np.int64)
        shape, pairs = pairs.shape[:-1], pairs.reshape(-1, 2)
        if len(pairs) and not 0 <= pairs.min() <= pairs.max() < len(self):  # compiled code checks nothing
            raise IndexError(f"Tree indices must be from 0 to {len(self) - 1}.")

        def measure(start: int) -> np.ndarray:
            task = pairs[start : start + _PAIRS_PER_TASK]
            return _distances(self._labels, self._leftmost, self._is_keyroot, self._offsets, task)

        if len(pairs) <= _PAIRS_PER_TASK:
            return measure(0).reshape(shape)
        # Plain threads, as numba's own pool may be neither fork-safe nor thread-safe.
        with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
            parts = list(pool.map(measure, range(0, len(pairs), _PAIRS_PER_TASK)))
        return np.concatenate(parts).reshape(shape)


def _cost(leftmost: Iterable[int]) -> int:
    """The sizes of a tree's keyroots, added up."""
    highest = {leaf: node for node, leaf in enumerate(leftmost)}
    return sum(node - leaf + 1 for leaf, node in highest.items())


@njit()
def _keyroots(leftmost: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Whether each node is the highest one above its leftmost leaf."""
    is_keyroot = np.zeros(len(leftmost), np.bool_)
    seen = np.zeros(len(leftmost), np.bool_)
    for tree in range(len(offsets) - 1):
        for node in range(offsets[tree + 1] - 1, offsets[tree] - 1, -1):
            leaf = offsets[tree] + leftmost[node]
            is_keyroot[node] = not seen[leaf]
            seen[leaf] = True
    return is_keyroot


@njit(nogil=True)
def _distances(
    labels: np.ndarray, leftmost: np.ndarray, is_keyroot: np.ndarray, offsets: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    result = np.empty(len(pairs), np.int32)
    for index in range(len(pairs)):
        a = slice(offsets[pairs[index, 0]], offsets[pairs[index, 0] + 1])
        b = slice(offsets[pairs[index, 1]], offsets[pairs[index, 1] + 1])
        result[index] = _zhang_shasha(
            labels[a], leftmost[a], is_keyroot[a], labels[b], leftmost[b], is_keyroot[b]
        )
    return result


@njit(nogil=True)
def _zhang_shasha(
    labels_a: np.ndarray,
    leftmost_a: np.ndarray,
    is_keyroot_a: np.ndarray,
    labels_b: np.ndarray,
    leftmost_b: np.ndarray,
    is_keyroot_b: np.ndarray,
) -> int:
    size_a, size_b = len(labels_a), len(labels_b)
    subtrees = np.empty((size_a, size_b), np.int32)  # [i, j]: between the subtrees at i and at j
    forests = np.empty((size_a + 1, size_b + 1), np.int32)  # [i, j]: between the nodes before i and j
    for root_a in range(size_a):
        if not is_keyroot_a[root_a]:
            continue
        first_a = leftmost_a[root_a]
        for root_b in range(size_b):
            if not is_keyroot_b[root_b]:
                continue
            first_b = leftmost_b[root_b]
            # Unsigned indices spare each access numba's test for a negative one.
            one, start_b, stop_b = np.uint64(1), np.uint64(first_b), np.uint64(root_b + 1)
            for j in range(start_b, stop_b + one):
                forests[np.uint64(first_a), j] = j - start_b
            for i in range(np.uint64(first_a), np.uint64(root_a + 1)):
                leaf_a = np.uint64(leftmost_a[i])
                cost = np.int64(i) - first_a + 1
                forests[i + one, start_b] = cost
                for j in range(start_b, stop_b):
                    leaf_b = np.uint64(leftmost_b[j])
                    cost = min(cost, forests[i, j + one]) + 1
                    if leaf_a == np.uint64(first_a) and leaf_b == start_b:
                        cost = min(cost, forests[i, j] + (labels_a[i] != labels_b[j]))
                        subtrees[i, j] = cost
                    else:
                        cost = min(cost, forests[leaf_a, leaf_b] + subtrees[i, j])
                    forests[i + one, j + one] = cost
    return subtrees[size_a - 1, size_b - 1]
