from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.syntax.words import dropped_and_added
from polarized_vae.web.marks import mark


def test_of_a_repeated_word_the_one_out_of_line_is_marked():
    marks = mark("A big dog saw a big cat.", "A dog sees a big grey cat!", dropped=["big"], added=["grey"])
    assert [kind for _, kind in marks.source if kind] == ["kept", "dropped", "kept", "recast", *["kept"] * 3]
    assert [piece for piece in marks.output if piece[1] not in (None, "kept")] == [
        ("sees", "recast"),
        ("grey", "added"),
    ]


@given(st.text(), st.text())
def test_the_pieces_join_up_to_the_texts(source, output):
    marks = mark(source, output, source.split()[:1], [])
    assert ["".join(text for text, _ in pieces) for pieces in (marks.source, marks.output)] == [
        source,
        output,
    ]


def test_a_dropped_contraction_is_marked_and_another_apostrophe_is_no_change():
    texts = "Ann’s dog didn’t bark.", "Ann's dog did bark loudly."
    assert dropped_and_added(*texts) == (["n't"], ["loudly"])
    marks = mark(*texts, *dropped_and_added(*texts))
    assert [piece for piece in marks.source if piece[1] not in (None, "kept")] == [("n’t", "dropped")]
