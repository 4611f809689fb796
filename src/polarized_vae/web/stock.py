"""Which examples to show: the user's, or else something that suits the model."""

import logging
from collections.abc import Sequence
from pathlib import Path

from polarized_vae.config import Decoding
from polarized_vae.data import Corpus, corpus_from
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.hub import BUNDLED
from polarized_vae.support.errors import InputError
from polarized_vae.training.run_folder import training_files

logger = logging.getLogger(__name__)

SENTENCES = Path(__file__).with_name("sentences.tsv")
_SAMPLES = 200


def examples_for(
    model: PolarizedVAE,
    source: str,
    files: Sequence[Path],
    text_column: str | None,
    encoding: str,
    header: bool | None = None,
) -> tuple[Corpus, str]:
    """The examples, and where they come from."""

    def read(paths: Sequence[Path]) -> tuple[Corpus, str]:
        corpus = corpus_from(list(paths), text_column=text_column, encoding=encoding, header=header)
        origin = ", ".join(path.name for path in paths)
        if corpus.medium != model.medium:
            raise InputError(
                f"{origin} holds {corpus.medium}, and the model is of {model.medium}. Give other --data."
            )
        return corpus, origin

    if files:
        return read(files)
    if source in BUNDLED and not Path(source).is_dir():
        return corpus_from(SENTENCES), "the built-in sentences"
    if trained_on := training_files(Path(source).expanduser()):
        try:
            logger.info("Reading the training data: %s.", ", ".join(map(str, trained_on)))
            return read(trained_on)
        except InputError as error:
            logger.warning("%s The model's own samples are shown instead.", error)
    return _samples(model), "the model's own samples"


def _samples(model: PolarizedVAE) -> Corpus:
    samples = model.sample(_SAMPLES, decoding=Decoding(seed=0))
    if model.medium == "text":
        return Corpus.from_texts(samples)
    arrays = {f"sample {number}": array for number, array in enumerate(samples)}
    return Corpus(list(arrays), arrays=arrays)
