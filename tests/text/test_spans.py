import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.text.spans import Protected, find_spans

SPANS = [
    *[
        ".5 mg",
        "-5 °C",
        "-$200",
        "€ 3 250.75",
        "12%",
        "3:45 pm",
        "1,200 km",
        "AB-77(3)/X9",
        "C++",
        "report_v2.pdf",
    ],
    *[
        "https://example.org/a?b=1&c=2",
        "ana@example.org",
        "/etc/app/main.conf",
        r"C:\Users\ana\a.txt",
        "@ana",
    ],
    *["{item_name}", "{{user}}", "[CUSTOMER]", "%s", "%(name)d", "<b>now</b>", "`rm -rf x`", "**very soon**"],
    *["👩‍👩‍👧", "🇳🇱", "(see the note)", '"as is"', "“as is”", "[the form](https://example.org/f)"],
]


@pytest.mark.parametrize("span", SPANS)
def test_a_span_is_found_whole(span):
    text = f"We sent {span} to them."
    assert {text[start:stop] for start, stop in find_spans(text)} >= {span}


@pytest.mark.parametrize("text", ["It isn't the dogs' well-known bowl, is it?", "I'd go; she's in - or out."])
def test_ordinary_words_are_free_to_change(text):
    assert find_spans(text) == []


@given(st.sampled_from(SPANS), st.sampled_from(SPANS))
def test_spans_may_move(first, second):
    protected = Protected(f"We sent {first} to them, and then {second} too.")
    front, back = protected.masked.removeprefix("We sent ").removesuffix(" too.").split(" to them, and then ")
    assert (
        protected.restore(f"Then {back} went after {front} did.") == f"Then {second} went after {first} did."
    )


@given(st.sampled_from(SPANS), st.data())
def test_an_output_that_loses_repeats_or_damages_a_span_is_refused(span, data):
    protected = Protected(f"We sent {span} to them.")
    seen = protected.masked.removeprefix("We sent ").removesuffix(" to them.")
    at = data.draw(st.integers(0, len(seen) - 1))
    for wrong in ("it", f"{seen} and {seen}", seen[:at] + seen[at + 1 :], f"{seen} and 7"):
        assert protected.restore(f"They got {wrong} from us.") is None


def test_a_kept_phrase_has_to_stay_whole_and_in_its_case():
    protected = Protected("Open the Night Desk now.", ["night desk"])
    assert protected.restore("Now open the Night Desk.") == "Now open the Night Desk."
    assert protected.restore("Now open the night desk.") is protected.restore("Open the Desk now.") is None


def test_a_text_that_has_a_stand_ins_name_keeps_it():
    protected = Protected("Send Z1 to ana@example.org.")
    assert protected.restore(protected.masked) == protected.text != protected.masked


def test_a_quotation_keeps_the_mark_before_its_end():
    protected = Protected("“We are late,” said the driver.")
    assert protected.restore("The driver said, “We are late.”") is None
    assert protected.restore("“We are late,” the driver said.")
