"""Finding SNLI's files in a folder, and making them ready for training and scoring."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from polarized_vae.config import Config, TextConfig
from polarized_vae.data import Corpus, corpus_from, sentences_from
from polarized_vae.evaluation import TransferPairs, read_pairs
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.words import split_words
from polarized_vae.training.dataset import Dataset, tokenized, with_relations

PAIRS, PAIR_WORDS = 2000, range(3, 28)


@dataclass(frozen=True)
class Snli:
    folder: Path
    _tokenized: dict[TextConfig, Dataset] = field(default_factory=dict)

    def file(self, split: str) -> Path:
        for suffix in (".jsonl", ".jsonl.gz", ".txt", ".txt.gz"):
            if (path := self.folder / f"snli_1.0_{split}{suffix}").is_file():
                return path
        raise InputError(
            f"{self.folder} has no snli_1.0_{split}.jsonl. Give SNLI's folder: SNLI=path/to/snli_1.0"
        )

    def corpus(self, split: str) -> Corpus:
        return corpus_from([self.file(split)])

    def dataset(self, config: Config) -> Dataset:
        """Train, less every sentence of dev and test."""
        if config.text not in self._tokenized:
            test = sentences_from([self.file("test")])
            self._tokenized[config.text] = tokenized(self.corpus("train"), self.corpus("dev"), test, config)
        return with_relations(self._tokenized[config.text], config)

    def transfer_pairs(self, split: str) -> TransferPairs:
        """The folder's `transfer_SPLIT.tsv`. The official release has none, so there they are drawn."""
        if (path := self.folder / f"transfer_{split}.tsv").is_file():
            return read_pairs(path)
        usable = [text for text in self.corpus(split).examples if len(split_words(text)) in PAIR_WORDS]
        count = min(PAIRS, len(usable) // 2)
        drawn = [usable[index] for index in np.random.default_rng(0).permutation(len(usable))[: 2 * count]]
        return TransferPairs(drawn[:count], drawn[count:], None)
