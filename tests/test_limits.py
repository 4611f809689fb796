"""docs/limits.md says what the code does."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

import polarized_vae
from polarized_vae import Decoding, InputError
from polarized_vae.recipes import resolve_config

PAGE = (Path(__file__).parents[1] / "docs/limits.md").read_text(encoding="utf-8")
CONSTANTS = {
    name: int(number.replace(",", "")) * (2**30 if unit else 1)
    for number, unit, name in re.findall(r"\| ([\d,]+)( GiB)? \| `([\w.]+[A-Z])` \|", PAGE)
}
SETTINGS = {
    key: int(number.replace(",", ""))
    for keys, number in re.findall(r"^\| (`[^|]+`) \| ([\d,]+) \|$", PAGE, re.MULTILINE)
    for key in re.findall("`(.+?)`", keys)
}


def test_each_number_is_its_constants():
    assert {name: resolve_name(f"polarized_vae.{name}") for name in CONSTANTS} == CONSTANTS


def test_every_limit_is_listed():
    package = Path(polarized_vae.__file__).parent
    in_code = {
        ".".join([*file.relative_to(package).with_suffix("").parts, name])
        for file in package.rglob("*.py")
        for name in re.findall(r"^(MAX_\w+) =", file.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert {name for name in in_code if not name.startswith("web.")} <= set(CONSTANTS)


def test_each_setting_is_refused_just_past_its_number():
    assert len(SETTINGS) > 10
    for key, most in SETTINGS.items():
        with pytest.raises(InputError, match=f"less than or equal to {most},"):
            resolve_config("paper", settings={key: most + 1})


def test_the_widest_beam_is_listed():
    most = Decoding.model_json_schema()["properties"]["beam"]["maximum"]
    assert f"| {most} | `config.Decoding.beam` |" in PAGE
