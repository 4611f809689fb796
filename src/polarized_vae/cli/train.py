from pathlib import Path
from typing import Annotated

from typer import Option

from polarized_vae.cli import options


def train(
    data: options.Data,
    out: Annotated[Path, Option(metavar="DIR", help="Folder for the model, its metrics and a checkpoint.")],
    recipe: options.Recipe = None,
    config: options.ConfigFile = None,
    init: Annotated[
        str | None,
        Option(metavar="MODEL", help="Fine-tune this folder or Hub id; 'english' is the bundled model."),
    ] = None,
    backbone: Annotated[
        str | None,
        Option(metavar="HUB_ID", help="The pretrained model, or its folder, for embeddings or pretrained."),
    ] = None,
    subspaces: options.Subspaces = None,
    features: options.Features = None,
    settings: options.Settings = None,
    dev: options.Dev = None,
    exclude: options.Exclude = None,
    max_steps: Annotated[
        int | None, Option(help="Train this many steps, in place of the recipe's epochs.")
    ] = None,
    max_minutes: Annotated[float | None, Option(help="Stop after this long, not counting mining.")] = None,
    seed: options.Seed = None,
    device: options.Device = "auto",
    resume: Annotated[
        bool, Option("--resume", help="Go on from the checkpoint in --out, if it has one.")
    ] = False,
    overwrite: options.Overwrite = False,
    tensorboard: Annotated[
        Path | None, Option(metavar="DIR", help="Write the metrics here too, for TensorBoard.")
    ] = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Train a model, and keep the one that does best on dev."""
    import polarized_vae
    from polarized_vae.callbacks import TensorBoard

    polarized_vae.train(
        data,
        recipe=recipe,
        config=config,
        init=init,
        backbone=backbone,
        subspaces=subspaces,
        features=features,
        settings=settings,
        dev=dev,
        exclude=exclude or None,
        out=out,
        max_steps=max_steps,
        max_minutes=max_minutes,
        seed=seed,
        device=device,
        resume=resume,
        overwrite=overwrite,
        text_column=text_column,
        encoding=encoding,
        header=header,
        callbacks=[TensorBoard(tensorboard)] if tensorboard else (),
    )
