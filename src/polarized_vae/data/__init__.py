"""Files in, a table of examples and pairs out."""

from polarized_vae.data.corpus import Corpus, Pairs
from polarized_vae.data.grammar import GrammarCorpus, Transfer, grammar_corpus
from polarized_vae.data.numbers import number
from polarized_vae.data.reading import read_corpus, read_sentences
from polarized_vae.data.rows import Row, read_rows

__all__ = [
    "Corpus",
    "GrammarCorpus",
    "Pairs",
    "Row",
    "Transfer",
    "grammar_corpus",
    "number",
    "read_corpus",
    "read_rows",
    "read_sentences",
]
