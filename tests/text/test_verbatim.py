import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.config import TextConfig
from polarized_vae.text.language import is_english
from polarized_vae.text.verbatim import Verbatim

VOCABULARY = Verbatim.fit(["The soup is good.", "Is the soup very bad?"], TextConfig(min_count=1))


def edited(text, *choices):
    """A number copies that word of `text`, and a string is written."""
    source = VOCABULARY.encode([text])
    tokens = [VOCABULARY.id_of(own) if isinstance(own, str) else len(VOCABULARY) + own for own in choices]
    return VOCABULARY.spell(tokens, source, np.arange(source.lengths[0]))


@given(st.text("abÉЖж汤好。ก่٣אn't’s.-1, \"(/\t🙂", min_size=1).filter(str.strip))
def test_copying_every_word_gives_the_text_back(text):
    assert edited(text, *range(VOCABULARY.encode([text]).lengths[0])) == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "choices", "output"),
    [
        ("Zoë's soup is good.", (0, 1, 2, 3, "very", "bad", 5), "Zoë's soup is very bad."),
        ("the soup is good .", (0, 1, 2, "bad", 4), "the soup is bad ."),
        ("The soup is good.", (2, 0, 1, 3, "?"), "Is the soup good?"),
        ("Oslo is good.", (1, 0, 2, "?"), "Is Oslo good?"),
        ("汤很好。", (0, 2, 3), "汤好。"),
    ],
)
def test_an_edit_is_spaced_and_capitalised_like_its_source(text, choices, output):
    assert edited(text, *choices) == output


@pytest.mark.parametrize(
    ("sentence", "english"),
    [
        ("A woman is cutting the bread with a knife.", True),
        ("great food and it was cheap !", True),
        ("De man is in de keuken en was aan het koken.", False),
        ("Il a mis la table à midi, on mange.", False),
        ("Суп сегодня был холодный.", False),
        ("今天的汤很好。", False),
    ],
)
def test_english_is_told_from_other_languages(sentence, english):
    assert is_english([sentence] * 50) == english
