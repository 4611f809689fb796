"""Several edits of each source, ranked by how near the model's own encoders put them to the codes."""

from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein
from torch import Tensor

from polarized_vae.candidate import Candidate
from polarized_vae.model import inference
from polarized_vae.model.network import Subspace
from polarized_vae.model.steering import value_distances
from polarized_vae.proximity import Gaussian
from polarized_vae.syntax.words import split_words
from polarized_vae.text.editing.edits import MarkerEvidence
from polarized_vae.text.ranking import CandidatePool, Cost, word_changes
from polarized_vae.text.vocabulary import Vocabulary
from polarized_vae.text.word_level import RankingJob

_BEAM, _RESHAPING_BEAM = 4, 8

# What each score costs a candidate, chosen on the dev data of Yelp and Dutch SICK.
EDIT_COSTS = {"miss": 12.0, "surprise": 1.2, "words_changed": 1.0, "evidence_left": 3.0}
_OF_FORM = 0.25  # of the cost of a miss: a length that is a word off is better than a broken sentence


def ranked_edits(job: RankingJob, vocabulary: Vocabulary) -> list[list[Candidate]]:
    network, texts, codes = job.network, job.texts, job.codes
    joined = inference.joined(codes)
    evidence = MarkerEvidence.of(joined, job.sources, network)
    owners, edits = evidence.masks_to_try()
    width = max(job.count, _RESHAPING_BEAM if network.decoder.reshapes else _BEAM)
    surprises: dict[tuple[int, str], float] = {}
    for owner, beam in zip(
        owners.tolist(), job.writer.alternatives(joined[owners], edits, width), strict=True
    ):
        for text, mean in beam:
            surprise = -mean * (len(split_words(text)) + 1)
            surprises[owner, text] = min(surprise, surprises.get((owner, text), np.inf))

    if not surprises:
        return [[] for _ in texts]
    owners, outputs = np.array([owner for owner, _ in surprises], np.int64), [text for _, text in surprises]
    read, before = vocabulary.encode(outputs), [split_words(text.lower()) for text in texts]
    after = [split_words(text.lower()) for text in outputs]
    scores = {
        "surprise": np.array(list(surprises.values())),
        "words_changed": np.array(list(map(Levenshtein.distance, map(before.__getitem__, owners), after))),
        "evidence_left": evidence.left_in(read, owners, network),
    }
    costs: dict[str, Cost] = {**EDIT_COSTS, "words_changed": EDIT_COSTS["words_changed"] * job.meaning_weight}
    for name, subspace in network.by_name.items():
        if not subspace.config.memory and subspace.config.criterion != "none":
            found = inference.posterior(network, name, read)
            scores[f"{name}_miss"] = _misses(subspace, found, codes[name][owners])
            reach = evidence.reach.get(name, np.ones(len(texts)))[owners]
            costs[f"{name}_miss"] = partial(_miss_costs, subspace.config.labelled, reach)

    changes = [word_changes(before[owner], words) for owner, words in zip(owners, after, strict=True)]
    pool = CandidatePool(len(texts), owners, outputs, scores, changes)
    return pool.best(pool.totals(costs), job.count, job.allowed)


def _miss_costs(labelled: bool, reach: np.ndarray, misses: np.ndarray) -> np.ndarray:
    return EDIT_COSTS["miss"] * (misses if labelled else _OF_FORM * np.log1p(misses.clip(0))) * reach


def _misses(subspace: Subspace, found: Gaussian, codes: Tensor) -> np.ndarray:
    """In nats: the KL divergence between the value distributions of the wanted codes and of the outputs."""
    wanted, temperature = found._replace(mean=codes), subspace.config.temperature
    if not subspace.config.values:
        return (subspace.proximity(wanted, found) / temperature).numpy()
    asked, given = (
        (-value_distances(subspace, each) / temperature).log_softmax(1) for each in (wanted, found)
    )
    return (asked.exp() * (asked - given)).sum(1).numpy()
