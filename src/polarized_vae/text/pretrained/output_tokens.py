"""The short list of tokens that the decoder may write without finding them in its source."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from polarized_vae.text.pretrained.sentences import Sentences

_MOST = 4096  # rarer ones are hardly ever the likeliest token, and each one slows every step


class OutputTokens:
    FILES = ("output_tokens.json",)

    def __init__(self, ids: Iterable[int]) -> None:
        self.ids = sorted(set(ids))

    @classmethod
    def fit(cls, sentences: Sentences) -> Self:
        """Those that the corpus's rewrites most often brought in, or all of its tokens if it has no pairs."""
        if sentences.sources is None:
            return cls(token for ids in sentences.ids for token in ids)
        pairs = zip(sentences.ids, sentences.sources, strict=True)
        brought = (set(ids) - set(source) for ids, source in pairs if source is not None)
        return cls(
            token for token, _ in Counter(token for own in brought for token in own).most_common(_MOST)
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / cls.FILES[0]).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / self.FILES[0]).write_text(json.dumps(self.ids, separators=(",", ":")))
