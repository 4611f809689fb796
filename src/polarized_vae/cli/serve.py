"""`pvae serve`, and the flags that every server takes."""

from typing import Annotated

import typer

Port = Annotated[int, typer.Option(help="The port to listen on; 0 is any free one.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The IP address to listen on.")]
Public = Annotated[bool, typer.Option("--public", help="Allow a --host that other machines can reach.")]
AllowHost = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A host name by which browsers reach this server. Repeatable."),
]
