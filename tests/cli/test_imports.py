"""A command imports only what it needs, since imports are most of a cold start."""

import subprocess
import sys

import pytest

_RUN = """
import sys
from polarized_vae.cli import main
try:
    main(sys.argv[1:])
except SystemExit as stop:
    assert not stop.code
print("\\n", *sys.modules)
"""
_SLOW = {"numba", "polarized_vae.syntax.parser", "transformers", "sklearn", "scipy", "pandas", "matplotlib"}


def imported_by(*arguments):
    printed = subprocess.check_output([sys.executable, "-c", _RUN, *arguments], encoding="utf-8")
    return set(printed.splitlines()[-1].split())


@pytest.mark.parametrize("command", [(), ("augment",), ("study",)])
def test_help_imports_no_numerical_library(command):
    assert not imported_by(*command, "--help") & {"torch", "numpy", "pyarrow", *_SLOW}


def test_the_default_paraphrase_imports_no_compiler_parser_or_training_library():
    found = imported_by("paraphrase", "The committee approved the budget.", "-n", "1", "--device", "cpu")
    assert "onnxruntime" in found
    assert not found & _SLOW
