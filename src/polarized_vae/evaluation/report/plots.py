"""A picture of each subspace."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import TABLEAU_COLORS
from matplotlib.figure import Figure

from polarized_vae.criteria import values_of
from polarized_vae.data import Corpus
from polarized_vae.evaluation.attributes import Attribute
from polarized_vae.evaluation.scorable import Scorable, inputs_of, posterior_means
from polarized_vae.support.errors import MissingSource
from polarized_vae.support.pca import two_components

_GREY = "#c5cbd5"
_COLOURS = [str(colour) for colour in TABLEAU_COLORS.values()]


class Plot(NamedTuple):
    image: str  # a data URI
    coloured_by: str
    legend: dict[str, str]  # each label's colour. The page draws it, since its fonts have every script


def plot_subspaces(model: Scorable, corpus: Corpus, attributes: Mapping[str, Attribute]) -> dict[str, Plot]:
    """Each is coloured by its own attribute, or else by the first that `corpus` has, or else by length."""
    colourings: dict[str, tuple[str, list[Any]]] = {}
    for name, attribute in attributes.items():
        with suppress(MissingSource):
            what = "length" if attribute.criterion == "length" else attribute.column
            colourings[name] = what, values_of(attribute.criterion, corpus) or []
    plain = (
        ("length", values_of("length", corpus) or [])
        if corpus.medium == "text"
        else ("", [None] * len(corpus))
    )
    usual = next(iter(colourings.values()), plain)
    codes = posterior_means(model.posteriors(inputs_of(corpus)))
    return {name: _plot(means, *colourings.get(name, usual)) for name, means in codes.items()}


def _plot(codes: np.ndarray, coloured_by: str, values: list[Any]) -> Plot:
    """The codes [examples, dim] on their two principal components."""
    points, shares = two_components(codes)
    x, y = points.T
    figure = Figure(figsize=(5.2, 3.9), dpi=160, layout="constrained")  # no pyplot, so no display is needed
    axes = figure.subplots()
    style: dict[str, Any] = {"s": 12, "alpha": 0.8, "linewidths": 0}
    legend: dict[str, str] = {}
    if any(isinstance(value, float) for value in values):
        figure.colorbar(axes.scatter(x, y, c=np.array(values, float), cmap="viridis", **style), aspect=30)
    else:
        commonest = [label for label, _ in Counter(filter(None, values)).most_common(len(_COLOURS))]
        legend = dict(zip(sorted(commonest), _COLOURS, strict=False))
        axes.scatter(x, y, c=[legend.get(value, _GREY) for value in values], **style)
    axes.set_xlabel(f"component 1 ({shares[0]:.0%} of variance)")
    axes.set_ylabel(f"component 2 ({shares[1]:.0%})")
    axes.spines[["top", "right"]].set_visible(False)
    image = BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return Plot(f"data:image/png;base64,{b64encode(image.getvalue()).decode()}", coloured_by, legend)
