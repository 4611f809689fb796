import json

import pytest

from polarized_vae.model.hub import BUNDLED
from polarized_vae.text.conjugation import conjugate
from polarized_vae.text.sequences import UNKNOWN
from polarized_vae.text.verbs import MISSING, Verbs

VERBS = """
    approve approves approving approved approved, stop stops stopping stopped stopped,
    visit visits visiting visited visited, admit admits admitting admitted admitted,
    deny denies denying denied denied, play plays playing played played, pass passes passing passed passed,
    veto vetoes vetoing vetoed vetoed, agree agrees agreeing agreed agreed, fix fixes fixing fixed fixed,
    swear swears swearing swore sworn, spread spreads spreading spread spread, have has having had had
"""


@pytest.mark.parametrize("forms", [verb.split() for verb in VERBS.split(",")], ids=lambda forms: forms[0])
def test_any_form_gives_the_others_or_leaves_them_blank(forms):
    assert conjugate(forms[0]) == conjugate(forms[1]) == forms
    for word in forms[2:]:
        assert conjugate(word) in (forms, ["", "", *forms[2:]])


def test_the_rules_agree_with_the_verbs_that_training_saw_in_every_form():
    seen = [forms for forms in json.loads((BUNDLED["english"] / "verbs.json").read_bytes()) if all(forms)]
    assert sum(conjugate(forms[0]) == forms for forms in seen) / len(seen) >= 0.98


def test_a_guessed_form_is_an_unknown_word_of_the_same_verb():
    verbs = Verbs([["", "jumps", "jumping", "", ""]], {"jumps": 7, "jumping": 8}.get)
    assert verbs.identify("jumped") == verbs.identify("jumps") == (0, 0)
    assert verbs.ids[0].tolist() == [UNKNOWN, 7, 8, UNKNOWN, UNKNOWN]
    (one, with_base), (same, without), (other, _) = map(verbs.identify, ("vetoes", "vetoed", "voted"))
    assert one == same != other
    assert (verbs.ids[[with_base, without], 0] == [UNKNOWN, MISSING]).all()
