"""YAML within limits: through aliases, a few lines can unfold to billions of values."""

from functools import cache
from typing import Any

import yaml

from polarized_vae.support.errors import InputError

MAX_BYTES = 100_000
MAX_VALUES = 50_000


def load_yaml(source: str | bytes, where: str) -> Any:
    if len(source) > MAX_BYTES:
        raise InputError(f"{where} is over the limit of {MAX_BYTES:,} bytes. Give only settings there.")
    try:
        if _unfolded_size(yaml.compose(source, yaml.SafeLoader)) <= MAX_VALUES:
            return yaml.safe_load(source)
    except RecursionError:
        raise InputError(f"{where} is nested too deeply, or holds itself. Write its settings out.") from None
    # PyYAML lets through the errors of int(), date() and its own tables, for a value such as 2020-13-45.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        raise InputError(f"{where} is not valid YAML: {' '.join(str(error).split()):.300}") from None
    raise InputError(f"{where} unfolds to more than {MAX_VALUES:,} values. Use fewer aliases.")


def _unfolded_size(root: yaml.Node | None) -> int:
    @cache
    def size(node: yaml.Node | None) -> int:
        if isinstance(node, yaml.MappingNode):
            return 1 + sum(size(key) + size(value) for key, value in node.value)
        return 1 + sum(map(size, node.value)) if isinstance(node, yaml.SequenceNode) else 1

    return size(root)
