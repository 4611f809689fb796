from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.distance import Forest, tree_distance
from polarized_vae.syntax.parser import MAX_WORDS
from polarized_vae.syntax.templates import fits, read_template, top_of, without_words
from polarized_vae.syntax.tree import MAX_LENGTH, MAX_NODES, ROOT, Tree, read_tree
from polarized_vae.syntax.treebank import read_treebank

LABELS = st.sampled_from(["S", "NP", "VP", "-LRB-", "PRP$", "."])
WORDS = st.text(st.sampled_from("()aé-\u00a0") | st.characters(categories=["L", "S", "P"]), min_size=1)
TREES = st.recursive(
    st.builds(Tree, LABELS, word=WORDS),
    lambda below: st.builds(Tree, LABELS, st.lists(below, min_size=1, max_size=3)),
    max_leaves=8,
).map(lambda tree: Tree(ROOT, [tree]))
PIECES = st.lists(st.sampled_from(["(", "(", ")", ")", " ", "\n", "S", "a", "(NN a)"]) | st.characters())


@given(TREES, st.sampled_from([" ", "\t", "\r\n   "]))
def test_a_written_tree_reads_back_however_it_is_spaced(tree, space):
    again = read_tree(str(tree).replace(" ", space).replace(")", f"{space})"))
    assert [(node.label, node.word, len(node.children)) for node in again.preorder()] == [
        (node.label, node.word, len(node.children)) for node in tree.preorder()
    ]


@given(TREES, PIECES.map("".join), st.integers(0, 60), st.integers(0, 3))
def test_a_damaged_tree_is_read_or_refused(tree, pieces, place, lost):
    brackets = str(tree)[:place] + pieces + str(tree)[place + lost :]
    for read in (read_tree, read_template):
        with suppress(InputError):
            found = read(brackets)
            assert brackets.count("(") == brackets.count(")")
            assert read(str(found)) == found


@given(TREES)
def test_a_tree_fits_its_own_templates(tree):
    for template in (str(tree), without_words(str(tree)), top_of(tree).lower()):
        assert fits(read_template(template), tree)


@given(TREES, TREES, TREES)
def test_tree_distance_is_a_metric_on_trees_without_their_words(a, b, c):
    assert tree_distance(a, read_tree(without_words(str(a)))) == 0
    assert (tree_distance(a, b) == 0) == (without_words(str(a)) == without_words(str(b)))
    assert tree_distance(a, b) == tree_distance(b, a)
    assert tree_distance(a, c) <= tree_distance(a, b) + tree_distance(b, c)


@pytest.mark.parametrize("read", [read_tree, read_template, read_treebank])
@pytest.mark.parametrize(
    ("brackets", "limit"),
    [
        ("(S\n" * 100_000 + "a" + ")\n" * 100_000, "1000 deep"),
        ("(S\n" + "(NN a)\n" * MAX_NODES + ")", "4000 nodes"),
        ("(S" + f"{' ' * 999}\n" * (MAX_LENGTH // 1000) + ")", "1,000,000 characters"),
    ],
    ids=["deep", "wide", "long"],
)
def test_a_tree_past_a_limit_is_refused(read, brackets, limit, tmp_path):
    (path := tmp_path / "a.trees").write_text(brackets)
    with pytest.raises(InputError, match=limit):
        read(path if read is read_treebank else brackets)


def test_the_longest_sentence_can_be_compared_but_a_tree_that_would_take_hours_cannot():
    def chain(words):
        return read_tree("(S (NN a) " * words + ")" * words)

    assert len(Forest([chain(MAX_WORDS)])) == 1
    with pytest.raises(InputError, match="branches too deeply"):
        Forest([chain(900)])
