import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.text.passages import Passage


@pytest.mark.parametrize(
    "sentences",
    [
        ["The dog barked.", "The cat ran away!", "Did the boy laugh?"],
        ["J. R. Okafor wrote it.", "Lind et al. disagree."],
        ["We waited... and then we left.", "Dr. Roy stayed."],
        ['She said "Stop. Wait here." and left.', "We stayed."],
        ["The dose is .5 mg (see p. 4. It is short).", "Take it at 9 a.m. daily."],
        ["See https://example.org/x.", "Dogs bark at https://example.org/A.", "It is new."],
        ["See https://example.org/a.c.", "Read example.org/etc.", "Ask www.example.org/Dr.", "We did."],
        [
            "See https://example.org/a-b.",
            "Read https://example.org/?q=x.",
            "Open /usr/x.",
            "Go 50 km/h.",
            "Stop.",
        ],
        ["how do i reset my password"],
    ],
)
def test_a_paragraph_is_split_only_where_a_sentence_ends(sentences):
    assert Passage.of(" ".join(sentences)).sentences == sentences


def test_markdown_marks_and_line_ends_stay():
    blocks = [
        "# A title",
        "    code stays.",
        "> One went. Two went.",
        "1. Three went. 🙂",
        "- [x] Four went.",
    ]
    text = "\r\n\r\n".join(blocks) + "\r\n"
    passage = Passage.of(text)
    assert passage.rewritten([own.replace("went", "left") for own in passage.sentences]) == text.replace(
        "went", "left"
    )
    assert len(passage.sentences) == 4


def test_a_wrapped_sentence_keeps_its_line_break():
    passage = Passage.of("Hi Ana,\nThe parcel that you sent to our office last week arrived\nlate on Friday.")
    assert passage.sentences == [
        "Hi Ana,",
        "The parcel that you sent to our office last week arrived late on Friday.",
    ]
    moved = passage.rewritten(
        ["Hi Ana,", "Late on Friday, the parcel that you sent to our office last week arrived."]
    )
    assert moved == "Hi Ana,\nLate on Friday, the parcel that you sent to our office last\nweek arrived."


@given(
    st.lists(
        st.sampled_from([*'\n\n\r\t  #>-*|`.?("', "\r\n", "```", "1. ", "We go", "it is.", "é🙂", "\0"])
    ).map("".join)
)
def test_any_text_is_put_back_together_as_it_was(text):
    passage = Passage.of(text)
    assert passage.rewritten(passage.sentences) == text
    assert all(own.strip() and "\n" not in own for own in passage.sentences)
