from pathlib import Path

import pytest

DOCUMENT = """\
---
title: The notes were written here.

tags: one
---
# The heading is a sentence.

The cat sat down. See [the guide](https://example.org/a_(b) "Title") for more.

```python
print("The code is a sentence.")
```

| The cell is a sentence. | b |
|---|---|
| c | d |

- The item was listed.
  > The quotation goes on, and it is long enough
  > to be wrapped.

    The indented line is in the item.

[guide]: https://example.org/guide
<div>The block is a sentence.</div>"""


def shouted(document):
    for word in ("cat", "more", "item", "wrapped"):
        document = document.replace(word, word.upper())
    return document


@pytest.mark.parametrize(
    ("line_end", "mark", "stored", "named"),
    [
        ("\n", "", "utf-8", "utf-8-sig"),
        ("\r\n", "\ufeff", "utf-8", "utf-8-sig"),
        ("\r\n", "\ufeff", "utf-16-be", "utf-16"),
        ("\n", "", "cp1252", "cp1252"),
    ],
)
def test_only_the_prose_changes(pvae, rewriter, small_chunks, line_end, mark, stored, named):
    rewriter.rewrites = lambda text: [shouted(text)]
    document = mark + DOCUMENT.replace("\n", line_end).replace("down", "déjà")
    Path("in.md").write_bytes(document.encode(stored))
    assert pvae(f"rewrite in.md --out out.md --encoding {named}").status == 0
    assert Path("out.md").read_bytes() == shouted(document).encode(stored)
    assert len(rewriter.seen) == 5
    assert sorted(own.name for own in Path().iterdir()) == ["in.md", "out.md"]


def test_without_out_it_prints_and_passes_the_options_on(pvae, rewriter):
    Path("in.txt").write_text("One is here.\n\nTwo is here.\n")
    result = pvae("rewrite in.txt --form passive --keep Two --min-confidence 0.3")
    assert result.out == "Well, One is here.\n\nWell, Two is here.\n"
    assert [rewriter.options[name] for name in ("form", "keep", "min_confidence")] == [
        "passive",
        ["Two"],
        0.3,
    ]


def test_the_diff_marks_words_and_gives_lines(pvae, rewriter, monkeypatch):
    rewriter.rewrites = lambda text: [text.replace("cat sat", "dog lay")] * ("cat" in text)
    Path("in.md").write_text("# Title\n\nIt stays so.\n\nThe cat sat down.\n")
    result = pvae("rewrite in.md --diff --out out.md")
    assert result.out == "5: The [-cat sat-] {+dog lay+} down.\n"
    assert "1 of 2 came back unchanged. It has none." in result.err
    assert Path("out.md").read_text().endswith("The dog lay down.\n")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[9;31mcat sat\x1b[0m \x1b[32mdog lay\x1b[0m" in pvae("rewrite in.md --diff").out


@pytest.mark.parametrize(
    ("rewrite", "reason"),
    [
        ("See [it](b.html) in 1990.", "changed a link"),
        ("1990. See [it](a.html).", "read as a list"),
        ("See → [it](a.html) in 1990.", "cp1252 lacks"),
    ],
)
def test_a_rewrite_that_would_damage_the_document_is_left_out(pvae, rewriter, rewrite, reason):
    rewriter.rewrites = lambda _: [rewrite]
    Path("in.md").write_text("See [it](a.html) in 1990.\n")
    result = pvae("rewrite in.md --encoding cp1252")
    assert result.out == "See [it](a.html) in 1990.\n"
    assert reason in result.err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("absent.md", "does not exist"),
        ("latin.txt", "is not utf-8 text"),
        ("latin.txt --encoding rot13", "Unknown encoding"),
        ("table.csv", "is a table"),
        ("in.md --out in.md --overwrite", "is the input too"),
        ("in.md --out latin.txt", "--overwrite"),
        ("in.md --out .", "is a folder"),
        ("in.md --out in.md/below.md", "Cannot write"),
        ("in.md --resume", "Give --out too"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(pvae, rewriter, command, message):
    files = {"in.md": b"It is here.", "latin.txt": b"caf\xe9", "table.csv": b"text\nIt is here.\n"}
    for name, content in files.items():
        Path(name).write_bytes(content)
    result = pvae(f"rewrite {command}")
    assert (result.status, message in result.err) == (2, True), result.err
    assert {own.name: own.read_bytes() for own in Path().iterdir()} == files
