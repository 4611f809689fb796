"""Labels as people type them."""

import unicodedata


def label_key(label: str) -> str:
    """Equal for labels that differ only in letter case or spacing."""
    return "".join(unicodedata.normalize("NFC", label).casefold().split())
