import gzip
import re

import pytest

from polarized_vae.support.errors import InputError
from polarized_vae.syntax.recut import recut
from polarized_vae.syntax.tree import read_tree
from polarized_vae.syntax.treebank import read_treebank

MRG = """
( (S
    (NP-SBJ-1 (NNS Cats) )
    (VP (VBP try)
      (S (NP-SBJ (-NONE- *-1) )
        (VP=2 (TO to) (-LRB- -LRB-) )))))

(TOP (INTJ (UH Oh)))
(NP (PRP$ my) (NN hat))
"""


@pytest.mark.parametrize(("name", "pack"), [("a.mrg", bytes), ("a.mrg.gz", gzip.compress)])
def test_trees_come_under_root_without_function_tags_or_empty_elements(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(MRG.encode()))
    assert list(map(str, read_treebank(tmp_path / name))) == [
        "(ROOT (S (NP (NNS Cats)) (VP (VBP try) (S (VP (TO to) (-LRB- -LRB-))))))",
        "(ROOT (INTJ (UH Oh)))",
        "(ROOT (NP (PRP$ my) (NN hat)))",
    ]


@pytest.mark.parametrize("broken", ["(NP (NN b)", "(NP (NN b)))", "just words"])
def test_a_broken_tree_is_reported_at_its_line(tmp_path, broken):
    (tmp_path / "a.trees").write_text(f"(NP (NN a))\n\n{broken}\n(NP (NN c))\n")
    with pytest.raises(InputError, match="line 3"):
        read_treebank(tmp_path / "a.trees")


@pytest.mark.parametrize(
    ("name", "content"), [("a", None), ("a", b"\n"), ("a", b"\xff\xfe"), ("a.gz", b"(a)")]
)
def test_a_missing_empty_or_unreadable_file_is_refused(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=re.escape(str(tmp_path / name))):
        read_treebank(tmp_path / name)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(NP (DT a) (ADJP (RB well) (HYPH -) (VBN fed)) (NN cat))", "(NP (DT a) (JJ well-fed) (NN cat))"),
        ("(VP (VBZ is) (ADJP (RB well) (HYPH -) (VBN fed)))", "(VP (VBZ is) (ADJP (JJ well-fed)))"),
        ("(NP (NP (DT a) (NN son)) (HYPH -) (PP (IN in) (HYPH -) (NN law)))", "(NP (DT a) (NN son-in-law))"),
        ("(NP (`` ``) (NNP Mr.) (CD #1) ('' ''))", "(NP (`` \") (NNP Mr.) (CD #) (CD 1) ('' \"))"),
        ("(NP (NN self) (HYPH -))", "(NP (NN self) (HYPH -))"),
    ],
)
def test_treebank_words_are_recut_as_raw_text_is(before, after):
    assert str(recut(read_tree(before))) == f"(ROOT {after})"
