"""A blind reading of the first outputs. Its labels are kept by row and checksum, without their text."""

import json
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from experiments.english_base.readings import Unread, share

READ_ROWS = 100
LABELS = Path(__file__).with_name("readings.tsv")


def read_shares(
    texts: Sequence[str], outputs: Mapping[str, Sequence[str]], waiting: Path, file: Path = LABELS
) -> dict[str, Any]:
    """By system. Unread pairs are listed in `waiting`, and answered in a folder of its name."""
    pairs = {
        _key(row, own[row]): (text, own[row])
        for own in outputs.values()
        for row, text in enumerate(texts[:READ_ROWS])
        if own[row] != text
    }
    lines = file.read_text().splitlines()[1:] if file.exists() else []
    right = {line[:-2]: line.endswith("1") for line in lines}
    if (answer := waiting.with_suffix("") / "labels.json").exists():
        new = {(source, text): ok for source, text, ok in json.loads(answer.read_text())}
        right = {key: new[pair] for key, pair in pairs.items() if pair in new} | right
        file.write_text("row\tcrc32\tok\n" + "".join(f"{key}\t{ok:d}\n" for key, ok in sorted(right.items())))
    if unread := [pair for key, pair in pairs.items() if key not in right]:
        waiting.write_text(json.dumps(unread))
        raise Unread(f"{len(unread):,} pairs in {waiting} need a blind reading, as {answer}.")

    def shares(own: Sequence[str]) -> dict[str, Any]:
        labels = [right[_key(row, text)] if text != texts[row] else None for row, text in enumerate(own)]
        kinds = {"right": True, "wrong": False, "unchanged": None}
        return {kind: share(labels.count(label), len(labels)) for kind, label in kinds.items()}

    return {name: shares(own[:READ_ROWS]) for name, own in outputs.items()}


def _key(row: int, output: str) -> str:
    return f"{row:02}\t{zlib.crc32(output.encode()):08x}"
