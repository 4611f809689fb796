from pathlib import Path
from typing import Annotated

from typer import Option

import polarized_vae
from polarized_vae.cli import options

_SHOWN = 8
_PARAPHRASED = (
    "How can I reset my password?",
    "If the invoice for € 3 250.75 has not arrived by Friday, please let me know.",
    "Thanks",
)
_TRANSFERS = (
    ("The committee approved the budget.", "The parcel was weighed by a clerk."),
    ("Ingrid sells 40 melons at the market every week.", "In the evening, a cook cleans the kitchen."),
)


def demo(
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the model in this folder.")] = None,
    settings: options.Settings = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Show the default English model, then train a small one on a grammar whose right answers are known."""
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
    print("The default model, english-base:\n")
    for text, candidates in zip(_PARAPHRASED, model.paraphrase(_PARAPHRASED, count=3), strict=True):
        print(f"paraphrase  {text}")
        for candidate in candidates:
            note = (
                f"unchanged: {candidate.reason}"
                if candidate.reason
                else f"confidence {candidate.confidence:.2f}"
            )
            print(f"         -> {candidate.text}  ({note})")
        print()
    for text, exemplar in _TRANSFERS:
        _show(text, exemplar, model.transfer(text, syntax=exemplar)[0])


def _show(text: str, exemplar: str, output: str) -> None:
    print(f"meaning of  {text}\nsyntax of   {exemplar}\n         -> {output}\n")
