"""Finding SNLI's files in a folder, and making them ready for training."""

from dataclasses import dataclass
from pathlib import Path

from polarized_vae.config import Config
from polarized_vae.data import Corpus, read_corpus, read_sentences
from polarized_vae.errors import InputError
from polarized_vae.training.dataset import Dataset, prepare


@dataclass(frozen=True)
class Snli:
    folder: Path

    def file(self, split: str) -> Path:
        for suffix in (".jsonl", ".jsonl.gz", ".txt", ".txt.gz"):
            if (path := self.folder / f"snli_1.0_{split}{suffix}").is_file():
                return path
        raise InputError(
            f"{self.folder} has no snli_1.0_{split}.jsonl. Give SNLI's folder: SNLI=path/to/snli_1.0"
        )

    def corpus(self, split: str) -> Corpus:
        return read_corpus([self.file(split)])

    def dataset(self, config: Config) -> Dataset:
        """Train, less every sentence of dev and test."""
        return prepare(self.corpus("train"), self.corpus("dev"), read_sentences([self.file("test")]), config)
