"""From a pairs file and the systems' outputs to a study's examples."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polarized_vae.data.system_files import composed, read_inputs, read_outputs
from polarized_vae.study.example import Example
from polarized_vae.support.errors import InputError, require_at_least

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draw:
    examples: list[Example]
    pairs: int
    identical: int  # pairs that could not be drawn, because every system wrote the same
    seed: int


def draw_examples(path: Path, systems: Mapping[str, Path], count: int, seed: int, encoding: str) -> Draw:
    """`count` pairs in random order, from those on which the systems differ."""
    require_at_least(1, "The number of examples", count)
    require_at_least(0, "The seed", seed)
    if len(systems) < 2:
        raise InputError("A study compares two systems or more. Give --system NAME=FILE for each.")
    columns = read_inputs(path, ("text", "syntax"), encoding)
    pairs = list(zip(columns["text"], columns["syntax"], strict=True))
    outputs = {
        name: list(map(_as_seen, read_outputs(file, len(pairs), encoding))) for name, file in systems.items()
    }
    differing = [row for row, own in enumerate(zip(*outputs.values(), strict=True)) if len(set(own)) > 1]
    if not differing:
        raise InputError("The systems' outputs are the same for every pair. Check that the files differ.")
    if identical := len(pairs) - len(differing):
        logger.warning(
            "Left out %d of %d pairs, for which every system wrote the same.", identical, len(pairs)
        )
    if len(differing) < count:
        logger.warning("There are too few pairs for %d examples, so the study has %d.", count, len(differing))
    drawn: list[int] = np.random.default_rng(seed).permutation(differing)[:count].tolist()
    examples = [
        Example(number, row + 1, *pairs[row], {name: own[row] for name, own in outputs.items()})
        for number, row in enumerate(drawn, 1)
    ]
    return Draw(examples, len(pairs), identical, seed)


def _as_seen(output: str) -> str:
    """Outputs that a browser draws alike are one choice, and stray spaces must not mark a system."""
    return " ".join(composed(output).split())
