"""The example that the page opens with."""

from collections import Counter
from statistics import median_low

import numpy as np

from polarized_vae.model import PolarizedVAE
from polarized_vae.model.media import medium_type
from polarized_vae.syntax.words import split_words
from polarized_vae.web.answers import Opening
from polarized_vae.web.gallery import Gallery

_FEW = 100


def opening(model: PolarizedVAE, gallery: Gallery, source: str) -> Opening:
    """One subspace of an example, set to a value that it lacks or taken from another example."""
    swapped = (name for name in model.subspaces if medium_type(model.config).swaps(model.config, name))
    changeable = [name for name in swapped if name != source] or [source]
    name = max(changeable, key=lambda name: model.config.subspaces[name].criterion != "none")
    ends, value = _ends(model, gallery, name), None
    if values := model.values.get(name):
        (own,) = model.predict([gallery.example(ends[0])])[name]
        value = values[0] if own == values[-1] else values[-1]
    text, other = map(gallery.example, ends) if model.medium == "text" else ends
    return Opening(text=text, other=other, subspace=name, value=value)


def _ends(model: PolarizedVAE, gallery: Gallery, subspace: str) -> tuple[int, int]:
    """Of a few examples, the first and the last. Of more, two plain ones that differ in the subspace."""
    if len(gallery.mapped) <= _FEW:
        return gallery.mapped[0], gallery.mapped[-1]
    plain = (_by_plainness(gallery) if model.medium == "text" else gallery.mapped)[:_FEW]
    codes = model.encode(list(map(gallery.example, plain)), subspaces=[subspace])[subspace]
    return plain[0], plain[np.linalg.norm(codes - codes[0], axis=1).argmax()]


def _by_plainness(gallery: Gallery) -> list[int]:
    """First the texts of at least the usual length whose rarest word is commonest."""
    words = {position: split_words(gallery.example(position).lower()) for position in gallery.mapped}
    counts = Counter(word for own in words.values() for word in own)
    usual = median_low(map(len, words.values()))
    return sorted(
        words, key=lambda at: (len(words[at]) < usual, -min(map(counts.__getitem__, words[at]), default=0))
    )
