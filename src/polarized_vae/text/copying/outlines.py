"""The order of a sentence's roles, which tells a passive from an active that has nearly the same tree."""

from itertools import groupby

import numpy as np

from polarized_vae.syntax.roles import Role
from polarized_vae.syntax.token_features import SHAPE_FACTORS, TAGS
from polarized_vae.text.sequences import Sequences

_CHUNK = 8192


def outlines(sentences: Sequences) -> list[tuple[int, ...]]:
    """Each sentence's roles in order, a run of words counting once, and "there" as a role of its own."""
    found = []
    for start in range(0, len(sentences), _CHUNK):
        places, real = sentences.select(np.arange(start, min(start + _CHUNK, len(sentences)))).places()
        tags, _, _, _, roles = np.unravel_index(sentences.token_features["shape"][places], SHAPE_FACTORS)
        rows = np.where(real, np.where(tags == TAGS.index("EX"), len(Role), roles), Role.NONE).tolist()
        found += [tuple(role for role, _ in groupby(row) if role != Role.NONE) for row in rows]
    return found
