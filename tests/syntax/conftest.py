import itertools
import random

import pytest

from polarized_vae.syntax.tree import Tree, read_tree


@pytest.fixture(scope="session")
def random_trees():
    """Trees of every shape, with so few labels that many of them match."""
    rng = random.Random(0)

    def grow(depth):
        if depth == 0 or rng.random() < 0.3:
            return Tree(rng.choice("xy"), word=rng.choice(["a", "b", "(", ":-)", "é"]))
        return Tree(rng.choice("ABC"), [grow(depth - 1) for _ in range(rng.randint(1, 3))])

    return [Tree("ROOT", [grow(rng.randint(0, 4))]) for _ in range(60)]


@pytest.fixture(scope="session")
def toy_treebank():
    """A verb-final language whose labels the bundled parser does not have."""
    nouns = ["mika", "tolu", "sarn", "pevo"]
    phrases = [f"(NOM (N {noun}))" for noun in nouns] + [f"(NOM (N {noun}) (A ruk))" for noun in nouns]
    trees = [
        read_tree(f"(ROOT (CL {subject} (PRED {target} (V {verb}))))")
        for subject, target, verb in itertools.product(phrases, phrases, ["dan", "wex"])
    ]
    random.Random(0).shuffle(trees)
    return trees
