"""Tree edit distance between sentences, all of which go through the same parser."""

from collections.abc import Sequence

import numpy as np

from polarized_vae.support.cache import fingerprint
from polarized_vae.syntax.distance import Forest
from polarized_vae.syntax.folder import BUNDLED, DESCRIPTION, WEIGHTS
from polarized_vae.syntax.parser import parse_cached
from polarized_vae.syntax.tree import read_tree


def tree_distances(outputs: Sequence[str], targets: Sequence[str]) -> np.ndarray:
    """[pairs]: from each output's tree to its target's."""
    # A column at a time, so that the inputs' parses come from the cache whichever system is scored.
    brackets = [*parse_cached(list(outputs)), *parse_cached(list(targets))]
    pairs = np.arange(len(outputs))
    return Forest(map(read_tree, brackets)).distances(pairs, pairs + len(outputs))


def ted_signature() -> str:
    """Names the parser by a hash of its files, since another parser gives other distances."""
    parser = fingerprint(*(np.fromfile(BUNDLED / name, np.uint8) for name in (DESCRIPTION, WEIGHTS)))
    return f"zhang-shasha|costs:unit|nodes:root,phrases,tags|parser:{parser[:8]}"
