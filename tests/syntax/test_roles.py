import pytest

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.heads import NO_HEAD, word_heads
from polarized_vae.syntax.roles import Role, word_roles
from polarized_vae.syntax.templates import fits, read_template
from polarized_vae.syntax.token_features import Kind, annotate
from polarized_vae.syntax.tree import read_tree

FOX, HEN = "(NP (DT the) (NN fox))", "(NP (DT the) (NN hen))"
ACTIVE = f"(ROOT (S {FOX} (VP (VBD saw) {HEN}) (. .)))"


def notes_by_word(brackets):
    return dict(zip(*annotate(read_tree(brackets)), strict=True))


@pytest.mark.parametrize(
    "brackets",
    [
        ACTIVE,
        f"(ROOT (S {HEN} (VP (VBD was) (VP (VBN seen) (PP (IN by) {FOX})))))",
        f"(ROOT (S (NP (EX there)) (VP (VBZ is) (NP {FOX} (VP (VBG seeing) {HEN})))))",
        f"(ROOT (NP {HEN} (VP (VBG being) (VP (VBN seen) (PP (IN by) {FOX})))))",
        f"(ROOT (SQ (VBD did) {FOX} (VP (VB see) {HEN}) (. ?)))",
    ],
)
def test_roles_do_not_depend_on_the_structure(brackets):
    token_features = notes_by_word(brackets)
    assert (token_features["fox"].role, token_features["hen"].role) == (Role.AGENT, Role.PATIENT)


def test_each_word_depends_on_the_head_of_its_phrase():
    assert word_heads(read_tree(ACTIVE)) == [1, 2, NO_HEAD, 4, 2, 2]


def test_a_contraction_is_written_out_and_its_negation_marked():
    token_features = notes_by_word(
        "(ROOT (S (NP (NNP Ada)) (VP (MD wo) (RB n't) (VP (VB buy) (NP (CD 12) (NNS eggs))))))"
    )
    assert list(token_features) == ["Ada", "will", "not", "buy", "12", "eggs"]
    assert [token_features[word].kind for word in ("Ada", "not", "12")] == [
        Kind.NAME,
        Kind.NEGATION,
        Kind.NUMBER,
    ]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("(S (NP) (VP) (.))", True),
        ("(root (s (np) (vp (vbd) (np)) (.)))", True),
        ("(S)", True),
        ("(S (NP) (VP))", False),
        ("(S (NP) (VP (VBD) (PP)) (.))", False),
    ],
)
def test_a_template_fits_the_top_of_a_tree(template, expected):
    assert fits(read_template(template), read_tree(ACTIVE)) == expected


@pytest.mark.parametrize("template", ["", "S NP VP", "(S (NP", "(S))"])
def test_a_broken_template_is_refused_with_an_example(template):
    with pytest.raises(InputError, match=r"such as '\(S \(NP\)"):
        read_template(template)


def test_a_phrase_without_words_has_no_part_in_the_roles():
    passive = "(S (NP (NN a)) (VP (VBN b) {}))"
    assert word_roles(read_tree(passive.format("(PP)"))) == word_roles(read_tree(passive.format("")))
