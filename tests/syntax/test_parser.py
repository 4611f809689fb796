import itertools
import shutil

import pytest
import torch

from experiments.parser.corpora import snli_trees
from polarized_vae.support.errors import InputError
from polarized_vae.syntax import parser as parser_module
from polarized_vae.syntax.folder import BUNDLED, DESCRIPTION, WEIGHTS
from polarized_vae.syntax.parser import MAX_WORDS, Parser, parse_cached
from polarized_vae.syntax.scoring import score_trees
from polarized_vae.syntax.tree import read_tree
from polarized_vae.syntax.words import split_words

SENTENCES = [
    "The baker's well-fed cat doesn't chase mice.",
    "",
    'A sign (in red) says "Stop"!',
    "Dogs",
    "There are 2,000 geese on the Straße",
    "猫 🐈",
    "Dogs",
]


@pytest.fixture(scope="module")
def parser():
    return Parser.load()


@pytest.mark.parametrize(
    "brackets",
    [
        "(S (NP (DT A) (NN goat)) (VP (VBZ is) (VP (VBG eating) (NP (DT a) (NN hat)))) (. .))",
        "(S (NP (DT A) (NN goat)) (VP (VBZ is) (VP (VBG eating) (NP (DT a) (NN hat)))))",
        "(S (NP (DT The) (NNS florbs)) (VP (VBP are) (VP (VBG zibbling) (NP (DT a) (NN wug)))) (. .))",
        "(NP (NNS Dogs))",
    ],
    ids=["plain", "no final stop", "unknown words", "one word"],
)
def test_simple_sentences_get_the_expected_tree(parser, brackets):
    assert str(next(parser.parse([" ".join(read_tree(brackets).words())]))) == f"(ROOT {brackets})"


@pytest.mark.parametrize("recase", [str.lower, str.upper])
def test_letter_case_does_not_change_the_tree(parser, recase):
    for tree, recased in zip(parser.parse(SENTENCES), parser.parse(map(recase, SENTENCES)), strict=True):
        assert str(tree).casefold() == str(recased).casefold()


def test_trees_keep_the_words_and_the_order_across_chunks(parser, monkeypatch):
    monkeypatch.setattr(parser_module, "_CHUNK", 4)
    trees = list(parser.parse(SENTENCES))
    assert [read_tree(str(tree)).words() for tree in trees] == list(map(split_words, SENTENCES))
    assert trees == [next(parser.parse([sentence])) for sentence in SENTENCES]


def test_input_is_streamed(parser, monkeypatch):
    monkeypatch.setattr(parser_module, "_CHUNK", 4)
    sentences = iter(["Cats nap."] * 10)
    next(parser.parse(sentences))
    assert len(list(sentences)) == 6


def test_a_blank_sentence_gives_the_bare_root(parser):
    assert list(map(str, parser.parse(["", " \t"]))) == ["(ROOT)", "(ROOT)"]


def test_the_longest_sentence_is_parsed_and_a_longer_one_refused(parser):
    longest = " ".join(itertools.islice(itertools.cycle(["trying", "to", "keep"]), MAX_WORDS))
    assert len(read_tree(str(next(parser.parse([longest])))).words()) == MAX_WORDS
    with pytest.raises(InputError, match=f"at most {MAX_WORDS}"):
        next(parser.parse([f"{longest} up"]))


def test_parsing_leaves_torchs_seed_and_threads_alone():
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    list(Parser.load().parse(SENTENCES))
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.get_num_threads() == threads


def test_cached_trees_are_reused_until_the_sentences_or_the_weights_change(parser, tmp_path, monkeypatch):
    expected = list(map(str, parser.parse(SENTENCES)))
    assert parse_cached(SENTENCES) == expected
    other = Parser.load()
    other.network.tag.bias.data[0] += 1
    other.save(tmp_path)
    flat = {text: "(AFRESH" + " (X word)" * len(split_words(text)) + ")" for text in SENTENCES}
    monkeypatch.setattr(Parser, "parse", lambda _, sentences: map(flat.get, sentences))
    assert parse_cached(SENTENCES) == expected
    assert all(tree.startswith("(AFRESH") for tree in parse_cached(SENTENCES, tmp_path))
    assert all(tree.startswith("(AFRESH") for tree in parse_cached(SENTENCES[1:]))


def test_a_folder_that_is_no_parser_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a parser"):
        Parser.load(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (DESCRIPTION, '{"format_version": 1}', "sizes"),
        (DESCRIPTION, "{", "JSON"),
        (WEIGHTS, "", "damaged"),
    ],
)
def test_a_damaged_parser_is_refused(tmp_path, name, content, cause):
    shutil.copytree(BUNDLED, tmp_path / "parser")
    (tmp_path / "parser" / name).write_text(content)
    with pytest.raises(InputError, match=rf"{cause}.*pvae parse --train"):
        Parser.load(tmp_path / "parser")


def test_the_bundled_parser_fits_in_ten_megabytes():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 10_000_000


def test_f1_on_snli_test_is_92_or_more(parser, corpora):
    gold = list(snli_trees(corpora / "snli", "test").values())[::5]
    assert score_trees(gold, parser.parse_words(tree.words() for tree in gold)).f1 >= 92


def test_a_newer_parser_is_refused_by_name(tmp_path):
    (tmp_path / DESCRIPTION).write_text('{"format_version": 2}')
    with pytest.raises(InputError, match=f"{DESCRIPTION} has the newer format 2. Upgrade"):
        Parser.load(tmp_path)


def test_a_parser_of_a_billion_units_is_refused_before_it_is_built(tmp_path):
    (tmp_path / DESCRIPTION).write_text('{"format_version": 1, "sizes": {"hidden": 1000000000}}')
    with pytest.raises(InputError, match=r"sizes: hidden.*1024"):
        Parser.load(tmp_path)
