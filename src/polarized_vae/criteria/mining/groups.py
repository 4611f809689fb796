"""Examples that a criterion cannot tell apart form a group, and are searched for only once."""

from collections.abc import Hashable, Iterable

import numpy as np

from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.support.jit import njit

_TRIES_PER_POSITIVE = 8  # bounds the work in a group made of one sentence's variants


def group_ids(keys: Iterable[Hashable]) -> np.ndarray:
    """A number for each key, equal for equal keys, counting up in order of first appearance."""
    ids: dict[Hashable, int] = {}
    return np.fromiter((ids.setdefault(key, len(ids)) for key in keys), np.int64)


def positives_from_groups(
    groups: np.ndarray,  # [examples]
    neighbours: np.ndarray,  # [groups, width]: the groups alike to each, perhaps itself; -1 for none
    distances: np.ndarray,  # [groups, width]
    variants: np.ndarray,  # [examples]
    limit: int,
    rng: np.random.Generator,
) -> IndexLists:
    """Up to `limit` positives for each example: members of the nearest groups, at random among ties."""
    distances = np.where(neighbours < 0, np.inf, distances)
    nearest_first = distances.argsort(axis=1, kind="stable")
    shuffled = rng.permutation(len(groups))
    members = IndexLists.from_pairs(groups[shuffled], shuffled, len(neighbours))
    chosen = np.full((len(groups), min(limit, len(groups))), -1)
    _choose(
        chosen,
        groups.astype(np.int64),
        np.take_along_axis(neighbours, nearest_first, axis=1).astype(np.int64),
        np.take_along_axis(distances, nearest_first, axis=1).astype(np.float64),
        members.offsets,
        members.indices,
        variants,
        rng.random(len(groups)),
    )
    return IndexLists.from_pairs(np.nonzero(chosen >= 0)[0], chosen[chosen >= 0], len(groups))


@njit()
def _choose(
    chosen: np.ndarray,
    groups: np.ndarray,
    neighbours: np.ndarray,
    distances: np.ndarray,
    offsets: np.ndarray,
    members: np.ndarray,
    variants: np.ndarray,
    starts: np.ndarray,
) -> None:
    limit, width = chosen.shape[1], neighbours.shape[1]
    for example in range(len(groups)):
        near, distance = neighbours[groups[example]], distances[groups[example]]
        count = first = 0
        while count < limit and first < width and near[first] >= 0:
            # Equally near groups make one ring of members, which each example enters at its own place.
            stop, ring = first, 0
            while stop < width and distance[stop] == distance[first]:
                ring += offsets[near[stop] + 1] - offsets[near[stop]]
                stop += 1
            for step in range(min(ring, limit * _TRIES_PER_POSITIVE)):
                place, slot = (int(starts[example] * ring) + step) % ring, first
                while place >= offsets[near[slot] + 1] - offsets[near[slot]]:
                    place -= offsets[near[slot] + 1] - offsets[near[slot]]
                    slot += 1
                member = members[offsets[near[slot]] + place]
                if variants[member] != variants[example]:
                    chosen[example, count] = member
                    count += 1
                    if count == limit:
                        break
            first = stop
