"""Mining for all the subspaces of a training run, with what the user should be told."""

import logging
from collections.abc import Mapping

from polarized_vae.config import SubspaceConfig
from polarized_vae.criteria.agreement import agreement_warnings
from polarized_vae.criteria.miner import NothingMined, mine
from polarized_vae.criteria.mining.relation import Relation
from polarized_vae.criteria.names import check_criterion
from polarized_vae.data import Corpus
from polarized_vae.support.errors import MissingSource

logger = logging.getLogger(__name__)


def check_criteria(subspaces: Mapping[str, SubspaceConfig], corpus: Corpus) -> None:
    """Refuses, before any slow work, a criterion that is unknown or that does not suit the corpus."""
    for subspace in subspaces.values():
        check_criterion(subspace.criterion, corpus, subspace.mining)


def mine_for_training(subspaces: Mapping[str, SubspaceConfig], corpus: Corpus) -> dict[str, Relation]:
    """Stops if a polarized subspace has nothing to learn from, and warns if two criteria largely agree."""
    relations = {}
    for name, subspace in subspaces.items():
        if subspace.needs_positives:
            relation = relations[name] = mine(subspace.criterion, corpus, subspace.mining)
            covered = f"gives {(relation.positives.counts > 0).mean():.0%} of examples a positive."
            logger.info(" ".join([f"{name}: {subspace.criterion} {covered}", *relation.remarks]))
            for caution in relation.cautions:
                logger.warning("%s: %s", name, caution)
    for warning in agreement_warnings(relations):
        logger.warning(warning)
    return relations


def mine_for_dev(subspaces: Mapping[str, SubspaceConfig], corpus: Corpus) -> dict[str, Relation]:
    """A subspace with no proximity loss is measured too, as the baseline for one that has it."""
    relations = {}
    for name, subspace in subspaces.items():
        try:
            relations[name] = mine(subspace.criterion, corpus, subspace.mining)
        except (NothingMined, MissingSource) as error:
            if subspace.polarized:
                cause = f" {error}" if isinstance(error, MissingSource) else ""
                message = "%s finds too little in the dev data, so %s has no distances there.%s"
                logger.warning(message, subspace.criterion, name, cause)
    return relations
