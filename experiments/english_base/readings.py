"""Blind readings of outputs, kept as labels by row number, and the shares that follow from them."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from experiments.english_base.labels import Label, read_labels, write_labels
from polarized_vae.text.pretrained.edits import LEAST_CHANGE, share_changed, words

KINDS = ("usable", "trivial", "wrong", "unchanged")
FOLDER = Path(__file__).with_name("readings")


class Unread(Exception):
    """Some outputs have no label yet."""


class Readings:
    """The labels of one set of sources."""

    def __init__(self, name: str, real: Sequence[str] = ()) -> None:
        self._file, self._real = FOLDER / f"{name}.tsv", real
        known = read_labels(self._file, real) if self._file.exists() else []
        self._right = {_key(label.source, label.output): label.ok for label in known}

    def require(self, pairs: Iterable[tuple[str, str | None]], waiting: Path) -> None:
        """Unread pairs are listed in `waiting`. Its answer is a `labels.json` in the folder of its name."""
        wanted = dict.fromkeys(_key(source, text) for source, text in pairs if text and text != source)
        if (answer := waiting.with_suffix("") / "labels.json").exists():
            new = {_key(source, text): ok for source, text, ok in json.loads(answer.read_text())}
            self._right = {pair: ok for pair, ok in new.items() if pair in wanted} | self._right
            FOLDER.mkdir(exist_ok=True)
            write_labels(self._file, (Label(*pair, ok) for pair, ok in self._right.items()), self._real)
        if unread := [pair for pair in wanted if pair not in self._right]:
            waiting.write_text(json.dumps(unread))
            raise Unread(f"{len(unread):,} pairs in {waiting} need a blind reading, as {answer}.")

    def is_right(self, source: str, text: str) -> bool:
        return text == source or self._right[_key(source, text)]

    def kind(self, source: str, text: str | None) -> str:
        """`text` is None where the system said that it had no answer."""
        if text is None:
            return "unchanged"
        if not words(text) or not self.is_right(source, text):
            return "wrong"
        return "usable" if share_changed(source, text) >= LEAST_CHANGE else "trivial"

    def shares(self, sources: Sequence[str], texts: Sequence[str | None]) -> dict[str, Any]:
        kinds = list(map(self.kind, sources, texts))
        return {kind: share(kinds.count(kind), len(kinds)) for kind in KINDS}


def share(count: int, total: int) -> dict[str, Any]:
    """With Wilson's 95% interval."""
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return {"share": count / total, "interval": [low, high], "of": total}


def _key(source: str, text: str) -> tuple[str, str]:
    return source, " ".join(text.split())
