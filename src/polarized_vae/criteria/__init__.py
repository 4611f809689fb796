"""Who is alike: each criterion names an example's positives and says which examples are its negatives."""

from polarized_vae.criteria.custom import custom_criteria
from polarized_vae.criteria.miner import NothingMined, mine
from polarized_vae.criteria.mining.index_lists import IndexLists
from polarized_vae.criteria.mining.relation import Relation
from polarized_vae.criteria.names import CRITERIA, kind_of, values_of, with_import
from polarized_vae.criteria.subspaces import check_criteria, mine_for_dev, mine_for_training

__all__ = [
    "CRITERIA",
    "IndexLists",
    "NothingMined",
    "Relation",
    "check_criteria",
    "custom_criteria",
    "kind_of",
    "mine",
    "mine_for_dev",
    "mine_for_training",
    "values_of",
    "with_import",
]
