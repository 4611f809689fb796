"""Advice before training, where the default recipe is not the best one."""

import logging

from polarized_vae.config import Config
from polarized_vae.data import Corpus
from polarized_vae.text.language import is_english

logger = logging.getLogger(__name__)

_FEW_EXAMPLES = 5000
_WORDS_A_MINUTE, _LEAST_MINUTES = 5000, 3  # of a whole run on one core of a 2.6 GHz Xeon


def suggest_pretrained(corpus: Corpus, config: Config) -> None:
    labelled = any(own.labelled for own in config.subspaces.values())
    if config.edits and labelled and len(corpus) <= _FEW_EXAMPLES and is_english(corpus.examples):
        words = sum(len(text.split()) for text in corpus.examples)
        logger.info(
            "With only %s English examples, --recipe pretrained will edit better. It downloads a backbone "
            "of 560 MB once, and trains for about %d minutes on one CPU core. If the labels are opinions, "
            "it learns more, and takes half an hour on two.",
            *(f"{len(corpus):,}", max(_LEAST_MINUTES, round(words / _WORDS_A_MINUTE))),
        )
