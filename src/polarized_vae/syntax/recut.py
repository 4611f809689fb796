"""A treebank's words recut as `split_words` cuts raw text, so that training sees what parsing will."""

from polarized_vae.syntax.spans import Bracketing, Chain, Span
from polarized_vae.syntax.tree import Tree
from polarized_vae.syntax.words import split_words

_AS_TYPED = {"``": '"', "''": '"', "`": "'", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def as_typed(word: str) -> str:
    """`word` without the Penn Treebank's escapes."""
    return _AS_TYPED.get(word, word)


def recut(tree: Tree) -> Tree:
    """`tree` with escapes undone, words rejoined at HYPH, and words such as "#1" split under their tag.

    A phrase that begins or ends inside a rejoined word has no place left, and goes.
    """
    old = Bracketing.from_tree(tree)
    words: list[str] = []
    tags: list[str] = []
    moved = {0: 0}  # the boundaries between words that survive: old position -> new
    for start, end in _hyphenated_runs(old):
        text = "".join(map(as_typed, old.words[start:end]))
        pieces = split_words(f"{text} ") or [text]  # "Mr." is one word only before a space
        tag = old.tags[end - 1]
        if end - start > 1 and _is_adjective(old, (start, end)):
            tag = "JJ"
            if old.phrases.get((start, end)) == ("ADJP",) and not old.tags[start - 1].startswith("VB"):
                del old.phrases[start, end]  # a lone adjective is a phrase only as a predicate
        words += pieces
        tags += [tag] * len(pieces)
        moved[end] = len(words)
    phrases: dict[Span, Chain] = {
        (moved[start], moved[end]): chain
        for (start, end), chain in old.phrases.items()
        if start in moved and end in moved
    }
    return Bracketing(words, tags, phrases).to_tree()


def _hyphenated_runs(sentence: Bracketing) -> list[Span]:
    """Spans that cover the sentence, each a single word or words joined by hyphens."""
    runs, start = [], 0
    while start < len(sentence.words):
        end = start + 1
        while sentence.tags[end : end + 1] == ["HYPH"] and end + 1 < len(sentence.words):
            if len(split_words("".join(sentence.words[start : end + 2]))) > 1:
                break
            end += 2
        runs.append((start, end))
        start = end
    return runs


def _is_adjective(sentence: Bracketing, span: Span) -> bool:
    return "ADJP" in sentence.phrases.get(span, ()) or not sentence.tags[span[1] - 1].startswith(("NN", "CD"))
