import json

import pytest

from experiments.english_base.readings import Unread
from experiments.reviews.readings import read_shares

TEXTS = ["Good soup.", "Bad phone.", "Fine film."]


def test_labels_are_kept_without_the_text_and_only_for_the_outputs_that_were_read(tmp_path):
    waiting, file = tmp_path / "unread.json", tmp_path / "readings.tsv"
    outputs = {"system": ["Bad soup.", "Phone phone.", TEXTS[2]]}
    with pytest.raises(Unread, match="2 pairs"):
        read_shares(TEXTS, outputs, waiting, file)
    (answer := tmp_path / "unread/labels.json").parent.mkdir()
    answer.write_text(json.dumps([[*pair, "soup" in pair[1]] for pair in json.loads(waiting.read_text())]))
    found = read_shares(TEXTS, outputs, waiting, file)
    assert [own["share"] for own in found["system"].values()] == [1 / 3] * 3
    answer.unlink()
    assert read_shares(TEXTS, outputs, waiting, file) == found and "soup" not in file.read_text()
    with pytest.raises(Unread, match="1 pairs"):
        read_shares(TEXTS, {"system": ["Awful soup.", *TEXTS[1:]]}, waiting, file)
