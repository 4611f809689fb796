import nltk
import pytest

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.spans import Bracketing
from polarized_vae.syntax.tree import MAX_DEPTH, Tree, read_tree


def test_brackets_round_trip_and_agree_with_nltk(random_trees):
    for tree in random_trees:
        theirs = nltk.Tree.fromstring(str(tree))
        assert read_tree(theirs.pformat(margin=20)) == tree
        assert tree.preorder_labels() == [node.label() for node in theirs.subtrees()]
        assert len(tree.words()) == len(theirs.leaves())


def test_round_brackets_in_words_are_escaped():
    brackets = "(ROOT (-LRB- -LRB-) (SYM :--RRB-))"
    assert read_tree(brackets).words() == ["(", ":-)"]
    assert str(read_tree(brackets)) == brackets


def test_the_bare_root_is_a_tree_without_words():
    assert read_tree("(ROOT)").words() == []
    assert str(Tree("ROOT")) == "(ROOT)"


@pytest.mark.parametrize(
    ("brackets", "cause"),
    [
        (" ", "empty"),
        ("a dog", "outside the tree"),
        ("(S (NN a)", r"1 more '\)'"),
        ("(NN a))", "outside the tree"),
        ("(NN a) (NN b)", "outside the tree"),
        ("()", "no label"),
        ("(S ((NN a)))", "no label"),
        ("(NP a dog)", "no tag"),
        ("(NP a (NN dog))", "no tag"),
        ("(NP (DT a) dog)", "no tag"),
    ],
)
def test_broken_brackets_are_refused_with_the_cause(brackets, cause):
    with pytest.raises(InputError, match=cause):
        read_tree(brackets)


def test_nesting_works_up_to_the_limit_and_is_refused_past_it():
    deepest = "(S " * MAX_DEPTH + "a" + ")" * MAX_DEPTH
    assert str(read_tree(deepest)) == deepest
    with pytest.raises(InputError, match=str(MAX_DEPTH)):
        read_tree(f"(S {deepest})")


def test_a_tree_survives_being_turned_into_spans(random_trees):
    assert [Bracketing.from_tree(tree).to_tree() for tree in random_trees] == random_trees
