from polarized_vae.data import Corpus, Pairs


def test_from_texts_keeps_distinct_texts_in_order():
    assert Corpus.from_texts(["b", " a ", "", "b", "a"]).examples == ["b", "a"]


def test_select_reindexes_columns_and_pairs():
    corpus = Corpus(list("abcd"), {"n": ["0", "1", None, "3"]}, Pairs.of([0, 2, 1], [3, 3, 2], list("xyz")))
    chosen = corpus.select([3, 2, 0])
    assert chosen.examples == list("dca")
    assert chosen.columns == {"n": ["3", None, "0"]}
    pairs = list(zip(chosen.pairs.left, chosen.pairs.right, chosen.pairs.labels, strict=True))
    assert pairs == [(2, 0, "x"), (1, 0, "y")]


def test_without_ignores_case_spacing_and_a_final_stop_only():
    corpus = Corpus.from_texts(["It isn't red.", "it is n't  red", "It isn't red?", "It is red."])
    assert corpus.without(["IT ISN'T RED ."]).examples == ["It isn't red?", "It is red."]
    assert len(corpus.without(corpus.examples)) == 0
    typeset = Corpus(["It isn’t a “cafe\u0301”.", "The ﬁrst cof\u00adfee.", "It is a cafe."])
    assert typeset.without(['It isn\'t a "caf\u00e9".', "The first coffee."]).examples == ["It is a cafe."]


def test_select_keeps_the_medium_the_arrays_and_the_pairs_columns():
    pairs = Pairs.of([0, 1], [1, 2], ["", ""], {"score": ["1", "2"]})
    chosen = Corpus(list("abc"), {}, pairs, "vectors", {"a": 0, "b": 1, "c": 2}).select([2, 1])
    assert (chosen.medium, chosen.arrays, chosen.pairs.columns) == (
        "vectors",
        {"b": 1, "c": 2},
        {"score": ["2"]},
    )


def test_paths_that_differ_in_case_are_different_examples():
    assert Corpus(["a.png", "A.png"], medium="images").without(["a.png"]).examples == ["A.png"]
