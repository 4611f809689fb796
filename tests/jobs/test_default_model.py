"""The jobs with the real model. Its wording is not pinned."""

from pathlib import Path

import pandas as pd

from polarized_vae import PolarizedVAE


def test_a_document_keeps_its_marks(pvae):
    head, link, tail = (
        "# The plan was approved\n\n- ",
        "[the budget](https://example.org/a_b)",
        "\n\n    x = 1\n",
    )
    document = f"{head}The committee approved {link} on Monday.\n\n## Code{tail}"
    Path("in.md").write_text(document)
    written = pvae("rewrite in.md --model english-base --min-confidence 0.2").out
    assert written != document
    assert (written.startswith(head), written.count(link), written.endswith(tail)) == (True, 1, True)


def test_the_command_and_the_method_augment_alike(pvae):
    frame = pd.DataFrame({"text": ["can you tell me how to reset my password"], "intent": ["reset"]})
    frame.to_csv("in.csv", index=False)
    assert pvae("augment in.csv --out out.csv -n 2 --model english-base --min-confidence 0.2").status == 0
    written, returned = (
        pd.read_csv("out.csv"),
        PolarizedVAE.from_pretrained().augment(frame, count=2, min_confidence=0.2),
    )
    assert written["text"].nunique() == 3
    pd.testing.assert_frame_equal(written.drop(columns="source_row"), returned.drop(columns="source_row"))


def test_a_reordered_sentence_is_a_duplicate_and_another_topic_is_not(pvae):
    texts = [
        "The parcel arrived late on Monday.",
        "I forgot my password.",
        "On Monday the parcel arrived late.",
    ]
    Path("in.txt").write_text("\n".join(texts))
    assert (
        "Warning" not in pvae("duplicates in.txt --subspace semantics --out out.csv --model english-base").err
    )
    assert pd.read_csv("out.csv")["group"].tolist() == [1, 2, 1]


def test_augment_fills_up_so_that_no_class_outweighs_another(pvae):
    texts = ["can you tell me how to reset my password", "please refrain from carrying out the current task"]
    frame, model = pd.DataFrame({"text": texts}), PolarizedVAE.from_pretrained()
    frame.to_csv("in.csv", index=False)
    assert pvae("augment in.csv --out out.csv --model english-base").status == 0
    for table in (pd.read_csv("out.csv"), model.augment(frame)):
        assert table.groupby("source_row").size().tolist() == [5, 5]
    assert len(model.augment(frame, min_confidence=0.95)) < 10
