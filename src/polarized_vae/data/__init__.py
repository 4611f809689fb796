"""Files in, a table of examples and pairs out."""

from polarized_vae.data.corpus import Corpus, Pairs
from polarized_vae.data.grammar import GrammarCorpus, Transfer, grammar_corpus
from polarized_vae.data.numbers import number
from polarized_vae.data.readers.memory import examples_in, is_table
from polarized_vae.data.readers.vectors import read_vectors
from polarized_vae.data.rows import read_rows
from polarized_vae.data.sources import Source, corpus_from, held_out_from, sentences_from
from polarized_vae.data.table import Row

__all__ = [
    "Corpus",
    "GrammarCorpus",
    "Pairs",
    "Row",
    "Source",
    "Transfer",
    "corpus_from",
    "examples_in",
    "grammar_corpus",
    "held_out_from",
    "is_table",
    "number",
    "read_rows",
    "read_vectors",
    "sentences_from",
]
