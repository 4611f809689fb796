import pytest

from polarized_vae.syntax.faults import count_faults
from polarized_vae.syntax.parser import Parser

PAIRS = [
    ("Two children build a hut.", "Two children builds a hut."),
    ("The cook was cutting onions.", "The cook were cutting onions."),
    ("I am buying a phone.", "I is buying a phone."),
    ("A man and a woman are walking.", "A man and a woman is walking."),
    ("There are two dogs in the yard.", "There is two dogs in the yard."),
    ("There is a dog on the roof.", "There is the dog on the roof."),
    ("There is a man swimming in the lake.", "There is a man is swimming in the lake."),
    ("The teacher did not open the window.", "The teacher did not be opening the window."),
    ("The teacher was not opening the window.", "The teacher was opening the window not."),
    ("The boy will kick the ball.", "The boy will kicking the ball."),
    ("The book was read by her.", "The book was read by she."),
    ("A man did not pay the bill.", "A man who did not pay the bill."),
    ("A man is on a ladder.", "A man on a ladder is."),
    ("The engineer repaired the bridge.", "The engineer repaired the bridge by."),
    ("A man is walking to the car.", "A man is walking to the."),
    ("A girl holds some flowers.", "A girl holds a flowers."),
    ("A woman sold 12 paintings in town.", "A woman sold paintings 12 in town."),
]
EITHER_WAY = ["A group of men are running.", "A group of men is running.", "A man sings while a boy dances."]


@pytest.fixture(scope="module")
def faults():
    parser = Parser.load()
    return lambda *texts: [count_faults(tree) for tree in parser.parse(texts)]


@pytest.mark.parametrize(("sound", "broken"), PAIRS)
def test_a_slip_is_found_and_its_mend_is_clean(faults, sound, broken):
    assert list(map(bool, faults(sound, broken))) == [False, True]


def test_what_usage_allows_and_a_blank_have_no_faults(faults):
    assert faults(*EITHER_WAY, "") == [0] * 4
