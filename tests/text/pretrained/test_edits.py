from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.text.pretrained.edits import Edit, applied, cheapest_rewrites, hunks, share_changed
from polarized_vae.text.pretrained.proposals import Proposal, recombined

SENTENCES = st.lists(st.sampled_from(["we", "need", "it", "now,", "don't", "3.5", "(soon)"]), min_size=1).map(
    " ".join
)


@given(SENTENCES, SENTENCES)
def test_a_rewrites_hunks_turn_the_source_into_it(source, text):
    replacements = [
        (hunk.start, hunk.stop, text[hunk.new_start : hunk.new_stop]) for hunk in hunks(source, text)
    ]
    assert applied(source, replacements).replace(" ", "") == text.replace(" ", "")


def test_the_share_changed_ignores_case_and_punctuation():
    assert share_changed("We need it now.", "we need it, now") == 0
    assert share_changed("We need it now.", "We really need it today.") == 2 / 5


def test_the_cheapest_edits_that_change_enough_are_chosen():
    source = "we need to buy a big table for the old shop"
    need, buy, big, large = (
        Edit(((source.index(old), source.index(old) + len(old), new),), cost)
        for old, new, cost in [
            (" need", " have", 1),
            (" buy", " get", 5),
            (" big", " large", 2),
            (" big", " huge", 2.5),
        ]
    )
    found = cheapest_rewrites(source, [need, buy, big, large], 2)
    assert found == [
        ("we have to get a large table for the old shop", (need, big, buy)),
        ("we have to get a huge table for the old shop", (need, large, buy)),
    ]


def test_edits_that_are_each_enough_are_joined_only_where_several_rewrites_are_wanted():
    source, edits = "buy a big desk", [Edit(((0, 3, "get"),), 0.1), Edit(((5, 9, " large"),), 0.2)]
    alone, joined = ([text for text, _ in cheapest_rewrites(source, edits, 5, own)] for own in (False, True))
    assert alone == ["get a big desk", "buy a large desk"]
    assert joined == [*alone, "get a large desk"]


def test_a_recombined_sign_stays_on_its_number():
    source, text = "It fell to 5 degrees.", "It reached -5 degrees."
    proposal = Proposal(text, "reworded", dict.fromkeys(hunks(source, text), 0.0))
    assert [own.text for own in recombined(source, [(proposal, {})], 3)] == [text]
