"""Characters that change how a text is set, and not what it says."""

import re

# The soft hyphen, zero-width spaces and marks of direction. The joiners are left: they spell words and emoji.
INVISIBLE = "\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


def visible(text: str) -> str:
    """Without invisible characters, unless it has nothing else."""
    return shown if (shown := _INVISIBLE.sub("", text)).strip() else text


def straight(text: str) -> str:
    """With the apostrophe of a typewriter."""
    return text.replace("’", "'").replace("ʼ", "'")
