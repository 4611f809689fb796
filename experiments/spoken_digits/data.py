"""The Free Spoken Digit Dataset as three tables."""

import tarfile
from pathlib import Path

from experiments.swaps import Table

TAKES = {"test": range(5), "dev": range(5, 10), "train": range(10, 50)}  # the dataset fixes the test takes


def tables(archive: Path, folder: Path) -> dict[str, Table]:
    with tarfile.open(archive) as recordings:
        recordings.extractall(folder / "recordings", filter="data")
    rows: dict[str, list[dict[str, str]]] = {split: [] for split in TAKES}
    for path in sorted(folder.glob("recordings/**/*.wav")):
        digit, speaker, take = path.stem.split("_")
        split = next(split for split, takes in TAKES.items() if int(take) in takes)
        rows[split].append({"path": path.relative_to(folder).as_posix(), "digit": digit, "speaker": speaker})
    return {split: Table.write(folder / f"{split}.csv", own) for split, own in rows.items()}
