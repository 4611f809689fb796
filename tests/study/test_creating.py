import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from polarized_vae import InputError
from polarized_vae.study import Study, study_report
from polarized_vae.study.database import file_uri

CREATE = "create s.sqlite --input pairs.csv --system a=outputs-0.txt"


def drawn(study):
    return [example.pair for example in study.examples.values()]


def test_a_seed_draws_100_distinct_pairs_each_with_its_own_outputs(new_study):
    study = new_study(300)
    assert len(set(drawn(study))) == 100
    assert drawn(study) == drawn(new_study(300, name="again")) != drawn(new_study(300, name="other", seed=1))
    for example in Study(study.path).examples.values():
        assert (example.text, example.syntax) == (f"Text {example.pair}.", f"Exemplar {example.pair}.")
        assert example.outputs["sys-green"] == f"Grass {example.pair}."


def test_links_are_long_and_do_not_follow_from_the_seed(new_study):
    studies = new_study(), new_study(name="again")
    tokens = [token for study in studies for token in (*study.raters().values(), study.organiser_token)]
    assert len(set(tokens)) == 12
    assert all(len(bytes.fromhex(token)) >= 16 for token in tokens)
    assert os.name != "posix" or studies[0].path.stat().st_mode & 0o077 == 0


def test_pairs_on_which_all_systems_agree_are_left_out_and_counted(pvae_study, write_inputs):
    write_inputs({"a": ["Café open.", "One.", ""], "b": [" Cafe\u0301  open.\t", "one.", "Three."]})
    result = pvae_study(f"{CREATE} --system b=outputs-1.txt")
    assert "Left out 1 of 3 pairs" in result.err
    assert "too few pairs for 100 examples, so the study has 2" in result.err
    assert sorted(drawn(Study("s.sqlite"))) == [2, 3]
    assert study_report(Study("s.sqlite"))["draw"]["identical"] == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "two systems or more"),
        ("--system b=short.txt", "short.txt has 1 lines, but there are 2 pairs"),
        ("--system b=missing.txt", "missing.txt does not exist"),
        ("--system b=outputs-0.txt", "the same for every pair"),
        ("--system a=outputs-1.txt", "Two systems are named 'a'"),
        ("--system outputs-1.txt", "Give NAME=FILE"),
        ("--system =outputs-1.txt", "cannot name a system"),
        ("--system b=outputs-1.txt --input blank.csv", "line 3: `syntax` is blank"),
        ("--system b=outputs-1.txt --examples 0", "examples is 0"),
        ("--system b=outputs-1.txt --seed -1", "seed is -1"),
        ("--system b=outputs-1.txt --raters 0", "raters is 0"),
        ("--system b=outputs-1.txt --raters 1000000000", "10,000 raters at most"),
        ("--system b=outputs-1.txt --rater x --rater x", "already a rater named 'x'"),
        ("--system b=outputs-1.txt --rater x --raters 2", "Both --raters and --rater"),
        ("--system b=outputs-1.txt --rater 3", "Give --raters 3"),
        ("--system b=outputs-1.txt --public-url lab:8001", "Give an address such as"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(pvae_study, write_inputs, tmp_path, flags, message):
    write_inputs({"a": ["A.", "B."], "b": ["C.", "D."]})
    (tmp_path / "short.txt").write_text("C.\n")
    (tmp_path / "blank.csv").write_text("text,syntax\nA cat.,A dog.\nA hen.,\n")
    result = pvae_study(f"{CREATE} {flags}")
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert not (tmp_path / "s.sqlite").exists()


def test_create_never_overwrites(new_study, cast):
    study = new_study()
    cast(study, 1, "meaning", "sys-red")
    before = study.path.read_bytes()
    with pytest.raises(InputError, match="never overwritten"):
        new_study()
    assert study.path.read_bytes() == before


def test_raters_added_later_leave_the_earlier_links_alone(pvae_study, new_study):
    study = new_study(raters=["rater-2"])
    first = study.raters()
    numbered = pvae_study("add-rater study.sqlite").out
    named = pvae_study("add-rater study.sqlite Zoë --public-url https://lab.test/study/").out
    assert pvae_study("add-rater study.sqlite new Zoë").status == 2
    tokens = study.raters()
    assert list(tokens) == ["rater-2", "rater-3", "Zoë"]
    assert first.items() <= tokens.items()
    assert numbered == f"rater-3\thttp://127.0.0.1:8001/rate/{tokens['rater-3']}\n"
    assert named == f"Zoë\thttps://lab.test/study/rate/{tokens['Zoë']}\n"


def test_a_lone_number_is_no_raters_name_and_an_assumed_address_is_pointed_out(pvae_study, new_study):
    study = new_study(raters=1)
    assert "Give --raters 2" in pvae_study("add-rater study.sqlite 2").err
    assert "assume a server on this machine" in pvae_study("add-rater study.sqlite --raters 2").err
    assert not pvae_study("add-rater study.sqlite --public-url https://lab.test").err
    assert list(study.raters()) == ["rater-1", "rater-2", "rater-3", "rater-4"]


def test_a_study_does_not_write_to_one_that_took_its_place(new_study):
    old = new_study()
    old.path.unlink()
    new = new_study(seed=1)
    with pytest.raises(InputError, match="another study"):
        old.store_vote("rater-1", 1, "meaning", old.examples[1].choices[0])
    assert not new.votes()


@pytest.mark.skipif(os.name != "posix", reason="only there is //tmp/x both a UNC path and a local file")
def test_a_unc_path_opens(new_study):
    share = PureWindowsPath(f"/{new_study(name='50% #1?.sqlite').path}")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{file_uri(share)}?mode=rw", uri=True)) as db:
        assert db.execute("SELECT count(*) FROM examples").fetchone() == (4,)
    assert file_uri(PureWindowsPath("C:/a b/s.sqlite")) == "file:///C:/a%20b/s.sqlite"


def test_the_library_needs_neither_torch_nor_fastapi():
    code = (
        "import sys, polarized_vae.study.export; sys.exit('torch' in sys.modules or 'fastapi' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
