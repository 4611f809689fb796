"""`pvae` as a shell sees it."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from polarized_vae.cli import main

ROOT = Path(__file__).parents[2]


def status_of(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(arguments))
    return ended.value.code


def run_into(output):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-m", "polarized_vae", "--version"]
    result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=buffered)
    return result.returncode, result.stderr


def test_the_version_is_the_projects_and_the_citations(capsys):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert status_of("--version") == 0
    assert capsys.readouterr().out == f"polarized-vae {version}\n"
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()


@pytest.mark.parametrize(
    ("typed", "offered"), [("pvae para", "paraphrase"), ("pvae train --resu", "--resume")]
)
def test_the_shell_completes_commands_and_flags(typed, offered, monkeypatch, capsys):
    monkeypatch.setenv("_PVAE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    assert status_of() == 0
    assert capsys.readouterr().out.split() == [offered]


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert run_into(pipe) == (1, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_output_to_a_full_disk_is_reported():
    with Path("/dev/full").open("w") as full:
        assert run_into(full) == (2, "Error: The disk is full, so the output is not whole. Make room.\n")


def test_ctrl_c_exits_130_without_a_traceback(monkeypatch, capsys):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("polarized_vae.cli.parse.input_rows", interrupt)
    assert status_of("parse", "Hello") == 130
    assert not capsys.readouterr().err.strip()


@pytest.mark.parametrize("command", [(), ("train",), ("study", "report")])
def test_help_shows_no_type_beside_a_flag(command, capsys):
    assert status_of(*command, "--help") == 0
    shown = capsys.readouterr().out
    assert "Show this message" in shown and "<bool>" not in shown
