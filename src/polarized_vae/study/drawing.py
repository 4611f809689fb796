"""From a pairs file and the systems' outputs to a study's examples."""

import logging
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from polarized_vae.data import read_rows
from polarized_vae.data.lines import broken_line, read_lines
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
    pairs = _read_pairs(path, encoding)
    outputs = {name: _read_outputs(file, len(pairs), encoding) for name, file in systems.items()}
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


def _read_pairs(path: Path, encoding: str) -> list[tuple[str, str]]:
    pairs = []
    for row in read_rows(path, ["text", "syntax"], encoding=encoding):
        for name, value in row.values.items():
            if not value.strip():
                problem = f"`{name}` is blank. Fill it in, or remove the pair along with its outputs."
                raise broken_line(str(path), row.line, problem)
        pairs.append((row.values["text"].strip(), row.values["syntax"].strip()))
    return pairs


def _read_outputs(path: Path, pairs: int, encoding: str) -> list[str]:
    outputs = [_as_seen(line) for line in read_lines(path, encoding)]
    if len(outputs) != pairs:
        raise InputError(
            f"{path} has {len(outputs):,} lines, but there are {pairs:,} pairs. Give one line for each "
            "pair, in the same order and with no header. Leave a line empty where there is no output."
        )
    return outputs


def _as_seen(output: str) -> str:
    """Outputs that a browser draws alike are one choice, and stray spaces must not mark a system."""
    return " ".join(unicodedata.normalize("NFC", output).split())
