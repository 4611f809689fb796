"""A sentence's changed words: in colour on a terminal, and else marked as `git diff --word-diff` does."""

from difflib import SequenceMatcher

from rich.text import Text

from polarized_vae.support.terminal import plain_console


def print_difference(line: int, old: str, new: str) -> None:
    console, before, after = plain_console(), old.split(), new.split()
    coloured = console.color_system is not None and not console.no_color
    parts = [Text(f"{line}:", "dim")]
    for kind, first, last, new_first, new_last in SequenceMatcher(None, before, after, False).get_opcodes():
        removed, added = " ".join(before[first:last]), " ".join(after[new_first:new_last])
        if kind == "equal":
            parts.append(Text(removed))
            continue
        if removed:
            parts.append(Text(removed, "red strike") if coloured else Text(f"[-{removed}-]"))
        if added:
            parts.append(Text(added, "green") if coloured else Text(f"{{+{added}+}}"))
    console.print(Text(" ").join(parts), soft_wrap=True)
