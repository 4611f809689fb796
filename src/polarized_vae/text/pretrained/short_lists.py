"""The tokens that a source adds to those that the decoder may always write."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from tokenizers import Tokenizer

from polarized_vae.text.pretrained.backbone import Checkpoint
from polarized_vae.text.pretrained.sentences import Ids, token_ids

_RELATIVES = 5
_SHARED_LETTERS = 4  # with the mark that starts a word


class ShortLists:
    def __init__(self, checkpoint: Checkpoint, tokenizer: Tokenizer) -> None:
        self._checkpoint, self._tokenizer = checkpoint, tokenizer
        self._relatives: dict[int, list[int]] = {}

    def of(self, source: Ids) -> list[int]:
        """Its own tokens, in any letter case, and their other inflections."""
        text = self._tokenizer.decode(list(source))
        lower, title = token_ids(self._tokenizer, [text.lower(), text.title()])
        return [*source, *lower, *title, *(near for token in source for near in self._near(token))]

    def _near(self, token: int) -> list[int]:
        """Of the tokens that start alike, the nearest by embedding."""
        if token not in self._relatives:
            start = _start(self._tokenizer.id_to_token(token) or "")
            alike = np.array(self._by_start.get(start) or [token], np.int64)
            table = self._checkpoint.table.numpy()
            cosines = (table[alike] * table[token]).sum(1) / np.linalg.norm(table[alike], axis=1)
            self._relatives[token] = alike[np.argsort(-cosines)[: _RELATIVES + 1]].tolist()
        return self._relatives[token]

    @cached_property
    def _by_start(self) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for piece, token in self._tokenizer.get_vocab().items():
            if piece[1:].isalpha():
                groups[_start(piece)].append(token)
        return {start: sorted(tokens) for start, tokens in groups.items()}


def _start(piece: str) -> str:
    return piece[:_SHARED_LETTERS].lower()
