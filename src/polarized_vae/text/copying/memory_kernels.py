"""The per-sentence loops behind `Memory`, compiled. Arrays are padded, with a row for each sentence."""

import numpy as np

from polarized_vae.support.jit import njit

NONE = -1
_REACH = 4  # steps up or down the dependency tree that links tell apart
NEXT_IN_COMPOUND = 1  # 0 is no link
LINKS = 2 + _REACH**2


@njit()
def links_between(heads: np.ndarray, joined: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """[rows, 1 + words, words]: the path from word i (at 1 + i) to word j. From no word there is no link."""
    rows, width = heads.shape
    links = np.zeros((rows, width + 1, width), np.uint8)
    up = np.empty(width + 1, np.int64)  # steps from word i to each of its ancestors; the last is the top
    for row in range(rows):
        for i in range(lengths[row]):
            up[:] = NONE
            node, steps = i, 0
            while node != NONE:
                up[node], node, steps = steps, heads[row, node], steps + 1
            up[width] = steps
            for j in range(lengths[row]):
                node, down = j, 0
                while up[node] == NONE:
                    node, down = heads[row, node], down + 1
                links[row, 1 + i, j] = 2 + min(up[node], _REACH - 1) * _REACH + min(down, _REACH - 1)
            if i + 1 < lengths[row] and joined[row, i + 1]:
                links[row, 1 + i, i + 1] = NEXT_IN_COMPOUND
    return links


@njit()
def graft(
    places: np.ndarray,
    heads: np.ndarray,
    lengths: np.ndarray,
    hosts: np.ndarray,
    modifiers: np.ndarray,
    donors: np.ndarray,
) -> None:
    """Appends to each row, if it fits, the subtree under the word `modifiers[row]` of `donors[row]`."""
    width, before = places.shape[1], lengths.copy()
    moved = np.empty(width, np.int64)
    for row in range(len(places)):
        donor, modifier, end = donors[row], modifiers[row], lengths[row]
        if modifier == NONE or hosts[row] == NONE:
            continue
        for word in range(before[donor]):
            node = word
            while node != NONE and node != modifier:
                node = heads[donor, node]
            moved[word] = end if node == modifier else NONE
            end += node == modifier
        if end > width:
            continue
        for word in range(before[donor]):
            if moved[word] != NONE:
                places[row, moved[word]] = places[donor, word]
                heads[row, moved[word]] = hosts[row] if word == modifier else moved[heads[donor, word]]
        lengths[row] = end


@njit()
def pair_up(scores: np.ndarray, once: bool) -> np.ndarray:
    """For each word [rows, words], its best-scoring slot, or NONE where no score is positive.

    The best matches are assigned first, so that a repeated word does not take the wrong slot.
    """
    rows, words, slots = scores.shape
    chosen = np.full((rows, words), NONE)
    for row in range(rows):
        taken = np.zeros(slots, np.bool_)
        for score in range(scores[row].max(), 0, -1):
            for word in range(words):
                for slot in range(slots):
                    if chosen[row, word] == NONE and scores[row, word, slot] == score and not taken[slot]:
                        chosen[row, word], taken[slot] = slot, once
    return chosen
