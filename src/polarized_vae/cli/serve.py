"""`pvae serve`, and the flags that every server takes."""

import os
import secrets
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

import polarized_vae
from polarized_vae.cli import options
from polarized_vae.support.errors import InputError
from polarized_vae.support.extras import needing

Port = Annotated[int, typer.Option(help="The port to listen on; 0 is any free one.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The IP address to listen on.")]
Public = Annotated[bool, typer.Option("--public", help="Allow a --host that other machines can reach.")]
AllowHost = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A host name by which browsers reach this server. Repeatable."),
]


def serve(
    model: options.Model = None,
    data: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Examples to map and search. Repeatable. Default: the training data."
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A column to serve besides those of the criteria. Repeatable."),
    ] = None,
    port: Port = 8000,
    host: Host = "127.0.0.1",
    public: Public = False,
    allow_host: AllowHost = None,
    max_examples: Annotated[
        int, typer.Option(min=1, help="Search a sample of this size in larger data.")
    ] = 10_000,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of the data. Default: as in training, or UTF-8.")
    ] = None,
    header: options.Header = None,
) -> None:
    """Explore a model in the browser, and serve its JSON API."""
    with needing("web"):
        from polarized_vae.web import app, explorer, gallery, hosting, stock

    if public and not data:
        raise InputError("--public shows the examples to other people. Name the file to show with --data.")
    token = (os.environ.get("PVAE_TOKEN") or secrets.token_urlsafe(16)) if public else None
    with hosting.listen(host, port, public=public) as listener:
        vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
        if not vae.config.decodes:
            raise InputError("The explorer needs a decoder, and this model has none. Use encode or search.")
        if vae.features:
            raise InputError("The explorer shows no tables of numbers. Use transfer, encode or search.")
        source = model or "english-base"
        reading = {"text_column": text_column, "encoding": encoding, "header": header}
        corpus, origin = stock.examples_for(vae, source, data or [], reading, column or ())
        served = explorer.Explorer(
            vae, Path(source).resolve().name, gallery.Gallery(vae, corpus, origin, max_examples)
        )
        link = hosting.address(listener) + (f"/?token={quote(token, safe='')}" if token else "")
        print(f"The explorer is at {link} (Ctrl-C stops it).", flush=True)
        hosting.run(app.explorer_app(served, allow_host or (), token), listener)
