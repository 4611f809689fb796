"""The one exception for a mistake that the user can fix."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """Bad input. The message says what is wrong and how to fix it. The command line prints it and exits 2."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a worker process send it back. The default would call a subclass with the message alone."""
        return ValueError.__new__, (type(self), *self.args), vars(self)


def unknown_choice(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, pointing at the nearest one."""
    valid = list(choices)
    nearest = get_close_matches(name.lower(), valid, n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return InputError(f"Unknown {kind} '{name}'.{hint} Choose from: {', '.join(valid)}.")


class MissingSource(InputError):
    """What a criterion reads is not at hand: a column, a file, trees or a function."""


class ExampleError(InputError):
    """One example of many is at fault. `index` counts from 0, so that a caller can name its line."""

    def __init__(self, index: int, fault: str) -> None:
        super().__init__(f"Example {index + 1} {fault}")
        self.index, self.fault = index, fault


def require_at_least(least: int, name: str, value: int) -> None:
    if value < least:
        raise InputError(f"{name} is {value}. Give {least} or more.")


def require_unicode(text: str, index: int) -> None:
    """Python lets through an argument's undecodable bytes, and JSON's half surrogate pairs."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        fault = (
            f"is not valid Unicode at character {error.start + 1}. Remove that, or give the text as UTF-8."
        )
        raise ExampleError(index, fault) from None
