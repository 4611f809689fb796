"""Sentences as the backbone's tokens, and what a corpus of pairs says about each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from polarized_vae.data import Corpus
from polarized_vae.data.verdicts import are_alike, verdicts_of
from polarized_vae.support.errors import InputError, unknown_choice
from polarized_vae.text.pretrained.downloads import fetch
from polarized_vae.text.pretrained.forms import CONSTRUCTIONS, FORMS, REWORDED

Ids = tuple[int, ...]

BACKBONE_PURPOSE = "is the language model that writes the rewrites"


@lru_cache(maxsize=4)
def tokenizer_of(name: str, purpose: str = BACKBONE_PURPOSE) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(fetch(name, purpose) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<s>" in a user's text is text
    return tokenizer


def token_ids(tokenizer: Tokenizer, texts: Iterable[str]) -> list[Ids]:
    """A space goes first, so that a word has the same tokens wherever it stands."""
    spaced = [f" {text.strip()}" if text.strip() else "" for text in texts]
    return [tuple(tokenizer.encode(text, add_special_tokens=False).ids) for text in spaced]


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """Ids [rows, longest], and which of them are real."""
    lengths = np.array([len(row) for row in rows])
    real = np.arange(lengths.max(initial=1)) < lengths[:, None]
    ids = np.zeros(real.shape, np.int64)
    ids[real] = [token for row in rows for token in row]
    return torch.from_numpy(ids).to(device), torch.from_numpy(real).to(device)


@dataclass(frozen=True)
class Sentences:
    """Every array has a row for each sentence. Those after `lengths` are known only for a training corpus."""

    texts: np.ndarray  # of strings
    ids: np.ndarray  # of `Ids`
    lengths: np.ndarray
    vectors: np.ndarray | None = None  # from the frozen sentence encoder
    sources: np.ndarray | None = None  # the `Ids` of the sentence that this one rewrites, or None
    forms: np.ndarray | None = None  # the kind of that rewrite, as an index of FORMS, or -1
    faults: np.ndarray | None = None  # the token at which a wrong rewrite goes wrong, or -1
    constructions: np.ndarray | None = None  # [sentences, CONSTRUCTIONS] 1, 0, or NaN if unknown

    @classmethod
    def of(cls, tokenizer: Tokenizer, texts: Sequence[str]) -> Self:
        ids = token_ids(tokenizer, texts)
        return cls(_objects(texts), _objects(ids), np.array([len(own) for own in ids], np.int64))

    def __len__(self) -> int:
        return len(self.lengths)

    def select(self, indices: np.ndarray) -> Self:
        known = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: rows[indices] for name, rows in known.items() if rows is not None})

    def paired(self, corpus: Corpus, tokenizer: Tokenizer) -> Self:
        """With what the corpus's pairs say: the second sentence of each is a rewrite of the first."""
        pairs, count = corpus.pairs, len(self)
        sources, forms, faults = np.full(count, None), np.full(count, -1), np.full(count, -1)
        constructions = np.full((count, len(CONSTRUCTIONS)), np.nan, np.float32)
        blanks: list[str | None] = [None] * len(pairs)
        form, fault = (pairs.columns.get(name, blanks) for name in ("form", "fault"))
        alike = are_alike(verdicts_of(pairs))
        for at, (left, right) in enumerate(zip(pairs.left, pairs.right, strict=True)):
            if sources[right] is None and (fault[at] is not None or alike[at]):
                sources[right] = self.ids[left]
                forms[right] = _form_index(form[at]) if "form" in pairs.columns else REWORDED
                if not alike[at]:
                    faults[right] = _tokens_before(tokenizer, self.texts[right], fault[at] or "")
        for column, rows in (("forms1", pairs.left), ("forms2", pairs.right)):
            for row, tags in zip(rows, pairs.columns.get(column, blanks), strict=True):
                if tags:
                    constructions[row] = [name in tags.split() for name in CONSTRUCTIONS]
        if all(source is None for source in sources):
            return self
        return replace(self, sources=sources, forms=forms, faults=faults, constructions=constructions)


def _form_index(name: str | None) -> int:
    if name and name not in FORMS:
        raise unknown_choice("form", name, FORMS)
    return FORMS.index(name) if name else -1


def _tokens_before(tokenizer: Tokenizer, text: str, word: str) -> int:
    if not word.isdecimal():
        raise InputError(
            f"A pair's fault is '{word:.40}'. Give the number of good words before it, such as 3."
        )
    return len(token_ids(tokenizer, [" ".join(text.split()[: int(word)])])[0])


def _objects(values: Sequence[object]) -> np.ndarray:
    return np.fromiter(values, object, len(values))
