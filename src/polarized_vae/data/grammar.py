"""A made-up corpus in which each meaning is said in several structures, so the right transfer is known."""

import re
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import NamedTuple

import numpy as np

from polarized_vae.data.builder import CorpusBuilder
from polarized_vae.data.corpus import Corpus


class Verb(NamedTuple):
    base: str
    present: str
    gerund: str
    participle: str


class Meaning(NamedTuple):
    agent: str
    verb: Verb
    patient: str


class Transfer(NamedTuple):
    text: str
    syntax: str
    reference: str  # the meaning of `text` in the structure of `syntax`


@dataclass(frozen=True)
class GrammarCorpus:
    train: Corpus
    dev: Corpus
    transfers: list[Transfer]


# Each takes "a", not "an", and can be called "it".
NOUNS = ("dog", "cat", "fox", "horse", "goat", "rabbit", "wolf", "bear", "duck", "mouse", "tiger", "monkey")
VERBS = (
    Verb("chase", "chases", "chasing", "chased"),
    Verb("follow", "follows", "following", "followed"),
    Verb("watch", "watches", "watching", "watched"),
    Verb("bite", "bites", "biting", "bitten"),
    Verb("help", "helps", "helping", "helped"),
    Verb("push", "pushes", "pushing", "pushed"),
    Verb("feed", "feeds", "feeding", "fed"),
    Verb("carry", "carries", "carrying", "carried"),
    Verb("greet", "greets", "greeting", "greeted"),
    Verb("wake", "wakes", "waking", "woken"),
)
STRUCTURES = {
    "active": "(S (NP (DT The) (NN {agent})) (VP (VBZ {present}) (NP (DT the) (NN {patient}))) (. .))",
    "passive": (
        "(S (NP (DT The) (NN {patient})) (VP (VBZ is) (VP (VBG being) (VP (VBN {participle})"
        " (PP (IN by) (NP (DT the) (NN {agent})))))) (. .))"
    ),
    "existential": (
        "(S (NP (EX There)) (VP (VBZ is) (NP (NP (DT a) (NN {agent}))"
        " (VP (VBG {gerund}) (NP (DT the) (NN {patient}))))) (. .))"
    ),
    "cleft": (
        "(S (NP (PRP It)) (VP (VBZ is) (NP (DT the) (NN {agent})) (SBAR (WHNP (WDT that))"
        " (S (VP (VBZ {present}) (NP (DT the) (NN {patient})))))) (. .))"
    ),
    "pseudo-cleft": (
        "(S (SBAR (WHNP (WP What)) (S (NP (DT the) (NN {agent})) (VP (VBZ {present}))))"
        " (VP (VBZ is) (NP (DT the) (NN {patient}))) (. .))"
    ),
    "question": (
        "(SQ (VBZ Does) (NP (DT the) (NN {agent})) (ADVP (RB really))"
        " (VP (VB {base}) (NP (DT the) (NN {patient}))) (. ?))"
    ),
    "passive question": (
        "(SBARQ (WHADVP (WRB Why)) (SQ (VBZ is) (NP (DT the) (NN {patient}))"
        " (VP (VBN {participle}) (PP (IN by) (NP (DT the) (NN {agent}))))) (. ?))"
    ),
    "topic": (
        "(S (PP (IN As) (PP (IN for) (NP (DT the) (NN {patient})))) (, ,) (NP (DT the) (NN {agent}))"
        " (VP (VBZ {present}) (NP (PRP it))) (. .))"
    ),
}
_DEV_SHARE = 0.05
_TRANSFERS = 500


def grammar_corpus(seed: int = 0, small: bool = False) -> GrammarCorpus:
    """Training and dev sentences, and transfers whose references are in neither.

    Each meaning is said in every structure but one, and dev has meanings of its own. `small` cuts the
    vocabulary to five nouns and four verbs.
    """
    rng = np.random.default_rng(seed)
    nouns, verbs = (NOUNS[:5], VERBS[:4]) if small else (NOUNS, VERBS)
    every = [
        Meaning(agent, verb, patient) for (agent, patient), verb in product(permutations(nouns, 2), verbs)
    ]
    meanings = [every[index] for index in rng.permutation(len(every))]
    names = list(STRUCTURES)
    unsaid = {meaning: names[index % len(names)] for index, meaning in enumerate(meanings)}
    dev_size = round(_DEV_SHARE * len(meanings))
    train, dev = meanings[dev_size:], meanings[:dev_size]

    sources = [(meaning, name) for meaning in train for name in names if name != unsaid[meaning]]
    transfers = []
    for index in rng.permutation(len(sources))[:_TRANSFERS]:
        meaning, source = sources[index]
        target = unsaid[meaning]
        # An exemplar differs in every slot, so that a word taken from it shows.
        exemplar = meaning
        while unsaid[exemplar] == target or any(a == b for a, b in zip(exemplar, meaning, strict=True)):
            exemplar = train[rng.integers(len(train))]
        sayings = ((meaning, source), (exemplar, target), (meaning, target))
        transfers.append(Transfer(*(_sentence(_tree(*saying)) for saying in sayings)))
    return GrammarCorpus(_corpus(train, unsaid), _corpus(dev, unsaid), transfers)


def _corpus(meanings: list[Meaning], unsaid: dict[Meaning, str]) -> Corpus:
    """Sayings of one meaning entail each other, and contradict those with its two roles swapped."""
    corpus, sayings = CorpusBuilder(), dict[Meaning, list[int]]()
    for meaning in meanings:
        trees = [_tree(meaning, structure) for structure in STRUCTURES if structure != unsaid[meaning]]
        sayings[meaning] = [corpus.add(_sentence(tree), {"tree": tree}) for tree in trees]
        for left, right in combinations(sayings[meaning], 2):
            corpus.add_pair(left, right, "entailment")
        swapped = Meaning(meaning.patient, meaning.verb, meaning.agent)
        for left, right in product(sayings[meaning], sayings.get(swapped, [])):
            corpus.add_pair(left, right, "contradiction")
    return corpus.build()


def _tree(meaning: Meaning, structure: str) -> str:
    words = {"agent": meaning.agent, "patient": meaning.patient, **meaning.verb._asdict()}
    return f"(ROOT {STRUCTURES[structure].format(**words)})"


def _sentence(tree: str) -> str:
    return re.sub(r" (?=[.,?])", "", " ".join(re.findall(r"([^\s()]+)\)", tree)))
