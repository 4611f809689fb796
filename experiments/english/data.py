"""What the bundled model is trained on, and what is kept from it."""

from pathlib import Path

from experiments.parser.corpora import gum_trees
from experiments.snli import Snli
from polarized_vae.config import Config
from polarized_vae.data import Corpus, sentences_from
from polarized_vae.syntax.words import join_words, too_long
from polarized_vae.training.dataset import Dataset, prepare

CHALLENGES = Path(__file__).with_name("challenges")


def english_dataset(snli: Snli, gum: Path, config: Config) -> Dataset:
    """SNLI train and GUM train, less every sentence that anything is scored on."""
    captions = snli.corpus("train")
    fitting = [text for text in gum_sentences(gum, "train") if not too_long(text, config.text.max_words)]
    examples = list(dict.fromkeys([*captions.examples, *fitting]))
    tables = [*sorted(snli.folder.glob("*.tsv")), *sorted(CHALLENGES.glob("*.tsv"))]
    excluded = sentences_from([snli.file("test"), *tables])
    excluded += gum_sentences(gum, "dev") + gum_sentences(gum, "test")
    return prepare(Corpus(examples, pairs=captions.pairs), snli.corpus("dev"), excluded, config)


def gum_sentences(folder: Path, split: str) -> list[str]:
    trees = gum_trees(folder, split)
    return [join_words([node.word for node in tree.preorder() if node.word]) for tree in trees]
