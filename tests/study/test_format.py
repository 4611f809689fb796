"""The fixture is a study of format 1. Its sentences are made up and its votes are scripted."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from polarized_vae.study import Study, study_report
from polarized_vae.study.ballots import Ballot

FIXTURES = Path(__file__).parents[1] / "fixtures/study"


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copy(FIXTURES / "scripted-votes.sqlite", tmp_path / "odd ?#% name.sqlite"))


def rounded(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 9))


def edit(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


def test_a_stored_study_gives_the_same_report_and_the_same_order(stored):
    study = Study(stored)
    found = {"report": study_report(study), "ballot": Ballot(study, "script-3").contents()}
    assert rounded(json.dumps(found)) == rounded(
        (FIXTURES / "scripted-votes.json").read_text(encoding="utf-8")
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: edit(path, "PRAGMA user_version = 2"), "is a study of format 2"),
        (lambda path: edit(path, "PRAGMA application_id = 0"), "is not a study"),
        (lambda path: edit(path, "DROP TABLE votes"), "is cut short or damaged"),
        (lambda path: edit(path, "DELETE FROM study"), "is cut short or damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "is cut short or damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "is cut short or damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:200]), "is cut short or damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + bytes(4096)), "is cut short or damaged"),
        (lambda path: path.write_bytes(b""), "is not a study"),
        (lambda path: path.write_text("text,syntax\n" * 100), "is not a study"),
        (lambda path: (path.unlink(), path.mkdir()), "is not a study"),
        (lambda path: path.unlink(), "does not exist"),
    ],
)
def test_a_newer_damaged_or_foreign_file_is_refused_by_name_and_left_alone(
    stored, pvae_study, spoil, message
):
    spoil(stored)
    before = stored.is_file() and stored.read_bytes()
    result = pvae_study("report", str(stored))
    assert result.status == 2
    assert f"{stored} {message}" in result.err
    assert (stored.is_file() and stored.read_bytes()) == before
