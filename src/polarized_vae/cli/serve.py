"""`pvae serve`, and the flags that every server takes."""

from pathlib import Path
from typing import Annotated

import typer

import polarized_vae
from polarized_vae.cli import options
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
    port: Port = 8000,
    host: Host = "127.0.0.1",
    public: Public = False,
    allow_host: AllowHost = None,
    max_examples: Annotated[
        int, typer.Option(min=1, help="Search a sample of this size in larger data.")
    ] = 10_000,
    device: options.Device = "auto",
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
) -> None:
    """Explore a model in the browser, and serve its JSON API."""
    with needing("web"):
        from polarized_vae.web import app, explorer, gallery, hosting, stock

    with hosting.listen(host, port, public=public) as listener:
        vae = polarized_vae.PolarizedVAE.from_pretrained(model, device=device)
        source = model or "english-base"
        corpus, origin = stock.examples_for(vae, source, data or [], text_column, encoding, header)
        served = explorer.Explorer(
            vae, Path(source).resolve().name, gallery.Gallery(vae, corpus, origin, max_examples)
        )
        print(f"The explorer is at {hosting.address(listener)} (Ctrl-C stops it).", flush=True)
        hosting.run(app.explorer_app(served, allow_host or ()), listener)
