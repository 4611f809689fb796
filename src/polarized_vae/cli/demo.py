from pathlib import Path
from typing import Annotated

from typer import Option

import polarized_vae
from polarized_vae.cli import options

_SHOWN = 8
_TRANSFERS = (
    ("A man works near a vehicle.", "There is a girl reading in the garden."),
    ("The goalkeeper caught the ball.", "The parcel was weighed by a clerk."),
    ("Ingrid is selling 40 melons at the market.", "In the kitchen, a cook stirs two pots."),
)
_PARAPHRASED = "A little girl is feeding the ducks in the park."


def demo(
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the model in this folder.")] = None,
    settings: options.Settings = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Show the bundled English model, then train a small one on a grammar whose right answers are known."""
    from polarized_vae.data import grammar_corpus

    _show_bundled_model(device)
    print("Now a small model is trained from nothing, on the built-in grammar corpus.\n", flush=True)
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
        _show(text, exemplar, f"{output}  ({verdict})")
    right = sum(map(str.__eq__, outputs, references))
    print(f"{right} of {len(outputs)} transfers ({right / len(outputs):.1%}) are exactly right.")
    print("None of the right answers was in the training data.")


def _show_bundled_model(device: str) -> None:
    model = polarized_vae.PolarizedVAE.from_pretrained(device=device)
    print("The bundled English model:\n")
    for text, exemplar in _TRANSFERS:
        _show(text, exemplar, model.transfer(text, syntax=exemplar)[0])
    print(f"paraphrase  {_PARAPHRASED}")
    for candidate in model.paraphrase(_PARAPHRASED, count=3)[0]:
        print(f"         -> {candidate.text}")
    print()


def _show(text: str, exemplar: str, output: str) -> None:
    print(f"meaning of  {text}\nsyntax of   {exemplar}\n         -> {output}\n")
