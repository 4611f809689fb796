import re
import shlex
from pathlib import Path

import pytest

from polarized_vae.cli import main

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
SHOWN = re.findall(r"^\$ pvae (.*)\n((?:[^`\n].*\n)+)", README, re.MULTILINE)


def test_the_readme_shows_commands():
    assert len(SHOWN) == README.count("$ pvae") > 0


@pytest.mark.parametrize(("command", "output"), SHOWN)
def test_a_command_prints_what_the_readme_shows(command, output, capsys):
    with pytest.raises(SystemExit):
        main(shlex.split(command))
    assert capsys.readouterr().out.replace("\t", "\n") == output  # a terminal gets a line for each candidate
