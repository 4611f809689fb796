import pytest

from polarized_vae.syntax.parser import Parser
from polarized_vae.syntax.rearranging import rearranged


def others(text):
    (tree,) = Parser.load().parse([text])
    before, found = str(tree), rearranged(tree)
    assert str(tree) == before
    return {" ".join(other.words()) for other in found}


def test_a_clause_gets_the_passive_and_there_is_and_its_adjunct_first():
    assert others("a man is pushing a cart in the street") == {
        "a cart is being pushing by a man in the street",
        "there is a man pushing a cart in the street",
        "in the street , a man is pushing a cart",
        "in the street , a cart is being pushing by a man",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the ball was kicked by a boy", "a boy kicked the ball"),
        ("the ball was not kicked by a boy", "a boy does not kicked the ball"),
        ("the boy did not kick the ball", "the ball is not kick by the boy"),
        ("the boy will kick the ball", "the ball will be kick by the boy"),
        ("in the park, a dog runs", "a dog runs in the park"),
        ("a cat is on the roof", "there is a cat on the roof"),
    ],
)
def test_each_rearrangement_has_room_for_every_word(text, expected):
    assert expected in others(text)


def test_a_phrase_with_of_stays_on_its_noun():
    assert not [text for text in others("a man holds a cup of tea") if text.startswith("of")]


@pytest.mark.parametrize("text", ["", "A red hat.", "Is it raining?", "Go!", "He is tall."])
def test_what_has_no_other_arrangement_gets_none(text):
    assert others(text) == set()
