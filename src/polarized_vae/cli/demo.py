from pathlib import Path
from typing import Annotated

from typer import Option

import polarized_vae
from polarized_vae.cli import options

_SHOWN = 8


def demo(
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the model in this folder.")] = None,
    settings: options.Settings = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Train on the built-in grammar corpus, then show transfers whose right answer is known."""
    from polarized_vae.data import grammar_corpus

    corpus = grammar_corpus()
    model = polarized_vae.train(
        corpus.train,
        dev=corpus.dev,
        recipe="demo",
        settings=settings,
        out=out,
        seed=seed,
        device=device,
        overwrite=overwrite,
    )
    texts, exemplars, references = zip(*corpus.transfers, strict=True)
    outputs = model.transfer(texts, syntax=exemplars)
    for text, exemplar, reference, output in zip(
        texts[:_SHOWN], exemplars, references, outputs, strict=False
    ):
        verdict = "right" if output == reference else f"should be: {reference}"
        print(f"meaning of  {text}\nsyntax of   {exemplar}\n         -> {output}  ({verdict})\n")
    right = sum(map(str.__eq__, outputs, references))
    print(f"{right} of {len(outputs)} transfers ({right / len(outputs):.1%}) are exactly right.")
    print("None of the right answers was in the training data.")
