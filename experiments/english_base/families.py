"""The corpus of sentence families, split by family and listed as the pairs that `pvae train` reads."""

import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from polarized_vae.text.pretrained.forms import CONSTRUCTIONS, FORMS

CORPUS = Path(__file__).parents[2] / "corpus"

_HELPER = re.compile(r"(?<=\w )(is|are|was|were|will|should|would|could|must) ")
_AFFIRMED = {
    "can't": "can", "cannot": "can", "won't": "will", "n't": "", " not": "", " never": "",
    "no longer": "still", "nobody": "somebody", "no one": "someone", "nothing": "something", "none": "some",
    "no": "some", "without": "with", "unable": "able",
}  # fmt: skip
_NEGATION = re.compile(rf"(?i)(\b|(?=n't))({'|'.join(_AFFIRMED)})\b(?![-,.])")
_CONTRACTED = {"is", "are", "was", "were", "should", "would", "could"}


class Sentence(NamedTuple):
    kind: str  # "source", one of FORMS, or "free" for a rewrite that changes much at once
    forms: tuple[str, ...]  # every form that it has
    text: str


Family = list[Sentence]  # the source, then its rewrites


def read_families(file: Path) -> list[Family]:
    blocks = file.read_text(encoding="utf-8").strip().split("\n\n")
    return [[_sentence(line) for line in block.splitlines()] for block in blocks]


def _sentence(line: str) -> Sentence:
    tags, _, text = line.partition(": ")
    kind, *others = tags.split()
    forms = [tag for tag in (kind, *others) if tag in FORMS]
    return Sentence(kind, tuple(forms), text)


def split_of(family: Family) -> str:
    """It follows from the source alone, so a family stays in its split as the corpus grows."""
    return {0: "test", 1: "dev"}.get(zlib.crc32(family[0].text.lower().encode()) % 40, "train")


def families(split: str, part: str = "*") -> list[Family]:
    files = sorted(CORPUS.glob(f"families/{part}/*.txt"))
    every = (family for file in files for family in read_families(file))
    return [family for family in every if split_of(family) == split]


def pairs(chosen: Iterable[Family]) -> Iterator[dict[str, str]]:
    """A source with each rewrite, and with its opposite, which only the subspaces see."""
    for number, (source, *rewrites) in enumerate(chosen):
        for rewrite in rewrites:
            yield {
                "sentence1": source.text,
                "sentence2": rewrite.text,
                "label": "1",
                "form": _form(source, rewrite),
                "forms1": _constructions(source),
                "forms2": _constructions(rewrite),
            }
        opposite = affirmed(source.text) or (number % 3 == 0 and negated(source.text, number % 2 == 0))
        if opposite:
            yield {"sentence1": source.text, "sentence2": opposite, "label": "0"}


def affirmed(text: str) -> str | None:
    """The text without its negations, or None if it has none."""
    opposite, count = _NEGATION.subn(lambda found: _AFFIRMED[found[0].lower()], text)
    return (opposite[:1].upper() + opposite[1:] if text[0].isupper() else opposite) if count else None


def negated(text: str, contract: bool) -> str | None:
    """The text with its first auxiliary negated, or None if it has none."""
    if not (found := _HELPER.search(text)):
        return None
    ending = "n't" if contract and found[1] in _CONTRACTED else " not"
    return f"{text[: found.end(1)]}{ending}{text[found.end(1) :]}"


def _form(source: Sentence, rewrite: Sentence) -> str:
    if rewrite.kind in FORMS:
        return rewrite.kind
    gained = [form for form in rewrite.forms if form in CONSTRUCTIONS and form not in source.forms]
    return gained[0] if len(gained) == 1 else ""


def _constructions(sentence: Sentence) -> str:
    """Blank where the sentence's voice is not tagged, and so its other forms are not known either."""
    return " ".join(sentence.forms) if {"active", "passive"} & set(sentence.forms) else ""
