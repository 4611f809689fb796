"""Who is alike: each criterion names an example's positives and says which examples are its negatives."""

from polarized_vae.criteria.index_lists import IndexLists
from polarized_vae.criteria.mining import CRITERIA, NothingMined, mine
from polarized_vae.criteria.relation import Relation

__all__ = ["CRITERIA", "IndexLists", "NothingMined", "Relation", "mine"]
