"""The swaps that a model is scored on when nobody gives a table of them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from polarized_vae.config import Config
from polarized_vae.data import Corpus
from polarized_vae.data.labels import label_key
from polarized_vae.evaluation.attributes import LENGTH, Attribute, known_values
from polarized_vae.evaluation.probes.judges import FEWEST_TO_JUDGE
from polarized_vae.evaluation.swaps import Swaps

_MOST_LABELS = 20  # the commonest, which a judge that learns from a sample is sure to know


def draw_swaps(
    config: Config,
    held_out: Corpus,
    training: Corpus | None,
    attributes: Mapping[str, Attribute],
    count: int,
    seed: int,
) -> Swaps | None:
    """Up to `count` rows, each of which steers one attribute away from its example's own value.

    A model with no values takes its last subspace from another example. None if nothing can be swapped.
    """
    if not config.decodes or len(held_out) < 2:
        return None
    rng = np.random.default_rng(seed)
    order, choices = rng.permutation(len(held_out)), _choices(config, training, attributes)
    if not choices:
        others = [name for name in config.subspaces if name != config.source]
        if not others or any(own.values for own in config.subspaces.values()):
            return None
        texts, given = ([held_out.examples[row] for row in own[:count]] for own in (order, np.roll(order, 1)))
        return Swaps(None, [], texts, {others[-1]: given}, {}, [], {}, held_out.arrays)
    rows = np.resize(order, len(choices) * min(len(order), max(1, count // len(choices))))
    targets = {name: [""] * len(rows) for name in choices}
    for name, places in zip(choices, np.split(np.arange(len(rows)), len(choices)), strict=True):
        own = known_values(attributes[name].criterion, held_out) or [None] * len(held_out)
        for place in places:
            targets[name][place] = _other(own[rows[place]], choices[name], rng)
    return Swaps(None, [], [held_out.examples[row] for row in rows], {}, targets, [], {}, held_out.arrays)


def _choices(
    config: Config, training: Corpus | None, attributes: Mapping[str, Attribute]
) -> dict[str, list[Any]]:
    """For each subspace that can be steered and judged: its commonest labels, or a low and a high number."""
    choices: dict[str, list[Any]] = {}
    for name, subspace in config.subspaces.items():
        if name not in attributes or len(values := subspace.values) < 2:
            continue
        seen = Counter(known_values(attributes[name].criterion, training))
        del seen[None]
        if attributes[name].kind != LENGTH and seen.total() < FEWEST_TO_JUDGE:
            continue
        if isinstance(values[0], str):
            steerable = {label_key(str(value)): value for value in values}
            choices[name] = [steerable[key] for key, _ in seen.most_common(_MOST_LABELS) if key in steerable]
        else:
            choices[name] = [values[len(values) // 6], values[-1 - len(values) // 6]]
    return {name: own for name, own in choices.items() if len(own) > 1}


def _other(own: Any, choices: list[Any], rng: np.random.Generator) -> str:
    if isinstance(choices[0], str):
        others = [label for label in choices if label_key(label) != own]
        return others[rng.integers(len(others))]
    high = rng.random() < 0.5 if own is None else own < np.mean(choices)
    return f"{choices[int(high)]:.16e}"
