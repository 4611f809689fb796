"""Model-labelled rewrites by the generator. Those of real sentences are stored without the sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from experiments.english_base.families import CORPUS
from polarized_vae.text.pretrained.edits import hunks

_ALWAYS_TRIED = ("active", "passive", "cleft", "existential")  # a user who names one wants the attempt
_ROW = re.compile(r"#(\d+)")
_RUN = re.compile(r"#(\d+)-(\d+)")


class Label(NamedTuple):
    source: str
    output: str
    ok: bool
    form: str = ""
    fault: int | None = None  # the number of the output's words before the one where it goes wrong


def read_labels(file: Path, real: Sequence[str]) -> list[Label]:
    """A source `#12` is that row of `real`, from 0. In its output, `#3-7` stands for its words 3 to 6."""
    labels = []
    for line in file.read_text(encoding="utf-8").splitlines()[1:]:
        source, output, ok, form, fault = line.split("\t")
        if row := _ROW.fullmatch(source):
            source = real[int(row[1])]
            output = expanded(source, output)
        labels.append(Label(source, output, ok == "1", form, int(fault) if fault else None))
    return labels


def write_labels(file: Path, labels: Iterable[Label], real: Sequence[str]) -> None:
    rows, lines = {text: row for row, text in enumerate(real)}, ["\t".join(Label._fields)]
    for source, output, ok, form, fault in labels:
        if source in rows:
            source, output = f"#{rows[source]}", abbreviated(source, output)
        lines.append("\t".join([source, output, str(int(ok)), form, "" if fault is None else str(fault)]))
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def abbreviated(source: str, output: str) -> str:
    old, new, pieces, at = source.split(), output.split(), [], 0
    while at < len(new):
        size, start = max((_shared(old[start:], new[at:]), -start) for start in range(len(old)))
        pieces.append(f"#{-start}-{size - start}" if size else new[at])
        at += size or 1
    return " ".join(pieces)


def expanded(source: str, output: str) -> str:
    runs = ((piece, _RUN.fullmatch(piece)) for piece in output.split())
    return " ".join(
        " ".join(source.split()[int(run[1]) : int(run[2])]) if run else piece for piece, run in runs
    )


def _shared(old: list[str], new: list[str]) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )


def training_labels(real: Sequence[str], rounds: str = "*") -> list[Label]:
    files = sorted((CORPUS / "labels").glob(f"round-{rounds}.tsv"))
    return [label for file in files for label in read_labels(file, real)]


def faulty_hunk(label: Label) -> int | None:
    """Of the edits, the one nearest to the word that the reader named."""
    found = hunks(label.source, label.output)
    if label.ok or not found or (label.fault is None and len(found) > 1):
        return None
    place = len(" ".join(label.output.split()[: label.fault or 0])) + 1
    gaps = [max(hunk.new_start - place, place - hunk.new_stop, 0) for hunk in found]
    return gaps.index(min(gaps))


def pairs(labels: Iterable[Label]) -> Iterator[dict[str, str]]:
    """For the generator: a right rewrite is a pair, and a wrong one says where its bad edit starts."""
    for label in labels:
        pair = {"sentence1": label.source, "sentence2": label.output, "form": label.form}
        if label.ok:
            yield pair | {"label": "1"}
        elif (at := faulty_hunk(label)) is not None:
            fault = len(label.output[: hunks(label.source, label.output)[at].new_start].split())
            if fault or label.form not in _ALWAYS_TRIED:
                yield pair | {"label": "not_entailment", "fault": str(fault)}
