import errno
import os
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest

from polarized_vae import InputError
from polarized_vae.cli import main
from polarized_vae.evaluation.report.page import make_report_folder
from polarized_vae.support.atomic import write_file

FIXTURES = Path(__file__).parents[1] / "fixtures"


def status(*words):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, words)))
    return stop.value.code


def out_of_quota(*_, **__):
    raise OSError(errno.EDQUOT, os.strerror(errno.EDQUOT))


def test_a_failed_write_leaves_the_original_whole(tmp_path, monkeypatch, capsys):
    np.save(file := tmp_path / "x.npy", np.zeros(6))
    original = file.read_bytes()
    monkeypatch.setattr(Path, "write_bytes", lambda path, _: (path.write_text("half"), out_of_quota()))
    model = FIXTURES / "models/vectors"
    assert status("reconstruct", file, "--model", model, "--out", file, "--overwrite") == 2
    assert "quota" in capsys.readouterr().err
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (original, [file])


@pytest.mark.parametrize("option", ["--csv", "--html"])
def test_a_study_report_replaces_a_file_only_when_asked(option, tmp_path):
    (study := tmp_path / "votes.sqlite").write_bytes((FIXTURES / "study/scripted-votes.sqlite").read_bytes())
    (file := tmp_path / "mine").write_text("mine")
    assert (status("study", "report", study, option, file), file.read_text()) == (2, "mine")
    assert status("study", "report", study, option, file, "--overwrite") == 0
    assert file.read_bytes() != b"mine"


def test_an_evaluation_does_not_replace_a_page_that_is_no_report(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="is not an evaluation report"):
        make_report_folder(tmp_path)


def test_a_quota_error_on_standard_output_is_one_message(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr("polarized_vae.cli._run", out_of_quota)
    with (tmp_path / "output").open("w") as output, redirect_stdout(output):
        assert status("sample") == 2
    assert "quota is used up" in capfd.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="links and modes are those of POSIX")
def test_a_replaced_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path):
    (file := tmp_path / "file").touch(0o600)
    (link := tmp_path / "link").symlink_to(file)
    write_file(link, b"new", overwrite=True)
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (True, b"new", 0o600)
