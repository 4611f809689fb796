"""Which examples to show, and which of their columns: the user's, or else something that suits the model."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from polarized_vae.config import Decoding
from polarized_vae.criteria.base.columns import example_column
from polarized_vae.data import Corpus, corpus_from
from polarized_vae.data.run_record import training_data
from polarized_vae.data.table import column_key
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.hub import BUNDLED
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

SENTENCES = Path(__file__).with_name("sentences.tsv")
_SAMPLES = 200


def examples_for(
    model: PolarizedVAE,
    source: str,
    files: Sequence[Path],
    reading: Mapping[str, Any],
    columns: Sequence[str] = (),
) -> tuple[Corpus, str]:
    """The examples, and where they come from. They keep the criteria's columns and `columns`, and no others.

    `reading` holds options of `corpus_from`. For a training file, one that is None is as it was in training.
    """
    bundled = source in BUNDLED and not Path(source).is_dir()
    trained_on, as_trained = ([], {}) if bundled else training_data(source)

    def read(paths: Sequence[Path]) -> tuple[Corpus, str]:
        usual = as_trained if {path.resolve() for path in paths} <= set(trained_on) else {}
        options = {key: usual.get(key) if given is None else given for key, given in reading.items()}
        corpus = corpus_from(list(paths), **{key: own for key, own in options.items() if own is not None})
        origin = ", ".join(path.name for path in paths)
        if corpus.medium != model.medium:
            raise InputError(
                f"{origin} holds {corpus.medium}, and the model is of {model.medium}. Give other --data."
            )
        return corpus, origin

    if files:
        corpus, origin = read(files)
    elif bundled:
        corpus, origin = corpus_from(SENTENCES), "the built-in sentences"
        columns = [*columns, *corpus.columns]
    else:
        try:
            if not trained_on:
                raise InputError("The model was not trained here on files, so give its data with --data.")
            logger.info("Reading the training data: %s.", ", ".join(map(str, trained_on)))
            corpus, origin = read(trained_on)
        except InputError as error:
            logger.warning("%s The model's own samples are shown instead.", error)
            corpus, origin = _samples(model), "the model's own samples"
    return _with_columns(corpus, model, columns), origin


def _with_columns(corpus: Corpus, model: PolarizedVAE, asked: Sequence[str]) -> Corpus:
    for name in asked:
        example_column(name, corpus)  # refuses one that is missing
    criteria = (own.criterion.partition(":") for own in model.config.subspaces.values())
    read = [argument for kind, _, argument in criteria if kind.strip() in ("label", "value")]
    wanted = set(map(column_key, [*read, *asked]))
    shown = {name: cells for name, cells in corpus.columns.items() if column_key(name) in wanted}
    if len(shown) < len(corpus.columns):
        logger.info("Columns served: %s. --column NAME adds another.", ", ".join(shown) or "none")
    return replace(corpus, columns=shown)


def _samples(model: PolarizedVAE) -> Corpus:
    samples = model.sample(_SAMPLES, decoding=Decoding(seed=0))
    if model.medium == "text":
        return Corpus.from_texts(samples)
    arrays = {f"sample {number}": array for number, array in enumerate(samples)}
    return Corpus(list(arrays), arrays=arrays)
