import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.config import Config
from polarized_vae.recipes import resolve_config
from polarized_vae.support.errors import InputError


def dotted_keys(values, prefix=""):
    for key, value in values.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from dotted_keys(value, f"{prefix}{key}.")


KEYS = st.sampled_from(list(dotted_keys(resolve_config("strong").model_dump())))
SCALARS = st.none() | st.booleans() | st.integers() | st.integers(0, 9) | st.floats() | st.text(max_size=5)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(SCALARS | KEYS, inner, max_size=2),
    max_leaves=4,
)
YAML = st.sampled_from(
    ["2020-13-45", "9" * 5000, "0x_", "!!int a", "!!set {a}", "*a", "&a [*a]", "{[]: 1}", "!!bool a"]
)


@given(st.dictionaries(KEYS | st.text("a.*", max_size=4), VALUES, max_size=2))
def test_any_settings_are_refused_or_survive_json(changes):
    with suppress(InputError):
        config = resolve_config("strong", settings=changes)
        assert Config.model_validate(json.loads(config.model_dump_json())) == config


@given(KEYS, YAML | st.text("a1-:{}[]&*!'\" \n", max_size=8))
def test_any_text_as_a_setting_is_taken_or_refused(key, text):
    with suppress(InputError):
        resolve_config("strong", settings=[f"{key}={text}"])


@given(st.dictionaries(st.sampled_from(["subspaces", "training", "by_size", "by_criterion"]), VALUES))
def test_any_file_is_taken_or_refused(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(json.dumps({"extends": "paper", **values}))
    for subspaces in (None, {"size": "length"}):
        with suppress(InputError):
            resolve_config(file=path, subspaces=subspaces)


@pytest.mark.parametrize("nest", ["[{}]", "{{<<: [{}]}}"], ids=["lists", "merges"])
def test_a_small_file_that_unfolds_to_millions_is_refused_in_a_short_message(nest, tmp_path):
    layers = [f"&a{n + 1} " + nest.format(", ".join([f"*a{n}"] * 10)) for n in range(6)]
    (tmp_path / "bomb.yaml").write_text(
        f"extends: paper\ntraining:\n  epochs: [&a0 {{a: 1}}, {', '.join(layers)}]"
    )
    with pytest.raises(InputError, match=r"^.{0,400}alias.{0,400}$"):
        resolve_config(file=tmp_path / "bomb.yaml")


@pytest.mark.parametrize(
    "key", ["decoder.hidden_size", "subspaces.*.size", "subspaces.*.encoder.hidden_size"]
)
def test_a_billion_units_are_refused(key):
    with pytest.raises(InputError, match="4096"):
        resolve_config("paper", settings={key: 10**9})
