"""Writing systems that put no spaces between words."""

import regex

# Matches one character. Stored tokenizers hold this pattern, and cache keys depend on it.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]")
