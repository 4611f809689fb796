import pytest

from polarized_vae.config import MemoryConfig, TextConfig
from polarized_vae.text.copying.faithfulness import changes
from polarized_vae.text.copying.memory import Memory
from polarized_vae.text.lexicon import Lexicon

# The parser reads "the cart in the street". Where it hangs the street on the verb, a link has changed.
SOURCE = "A tall man is pushing a red cart in the street."
CASES = [
    ("There is a tall man pushing a red cart in the street.", {}),
    ("A red cart is being pushed by a tall man in the street.", {"links_changed": 1, "forms_changed": 1}),
    ("A man pushes a cart.", {"words_dropped": 3.5, "forms_changed": 1}),
    ("A tall man is in the street.", {"words_dropped": 3, "core_changed": 2}),
    (
        "A red man is pushing a tall cart in the street.",
        {"roles_swapped": 1, "roles_changed": 2, "links_changed": 2, "phrases_split": 2},
    ),
    ("A tall man is not pushing a red cart in the street.", {"words_added": 1, "essentials_changed": 1}),
    (
        "A tall man is pushing on a red cart in the street.",
        {"words_added": 0.5, "roles_changed": 2, "core_changed": 1},
    ),
    ("A tall man was pushing a red cart in the street.", {"tense_changed": 1}),
    ("A tall man pushing a red cart in the street.", {"tense_changed": 0.5, "links_changed": 1}),
    ("A tall man is pushing red cart in street.", {"articles_changed": 2, "links_changed": 1}),
    (
        "A tall woman is pushing a red cart in the street.",
        {"words_dropped": 1, "words_added": 1, "core_changed": 1, "subject_dropped": 1, "drift": 1 / 6.5**2},
    ),
]


def changes_of(text, output):
    lexicon = Lexicon.fit([SOURCE, *(text for text, _ in CASES)], TextConfig(min_count=1))
    source, written = lexicon.encode([text]), lexicon.encode([output])
    copies = Memory.of(source, lexicon.verbs.ids, MemoryConfig()).align(source, written)
    return {name: values[0] for name, values in changes(source, written, copies).scores.items() if values[0]}


@pytest.mark.parametrize(("output", "expected"), CASES)
def test_each_kind_of_change_is_counted(output, expected):
    found = changes_of(SOURCE, output)
    assert found.pop("words_changed", False) == bool(expected.keys() & {"words_dropped", "words_added"})
    assert found == pytest.approx(expected)
