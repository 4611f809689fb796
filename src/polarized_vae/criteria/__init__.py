"""Who is alike: each criterion names an example's positives and says which examples are its negatives."""

from polarized_vae.criteria.columns import MissingSource
from polarized_vae.criteria.index_lists import IndexLists
from polarized_vae.criteria.label import label_key
from polarized_vae.criteria.mining import NothingMined, mine
from polarized_vae.criteria.names import CRITERIA, values_of
from polarized_vae.criteria.relation import Relation

__all__ = [
    "CRITERIA",
    "IndexLists",
    "MissingSource",
    "NothingMined",
    "Relation",
    "label_key",
    "mine",
    "values_of",
]
