"""`pvae study`: a blind comparison of systems by people."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from polarized_vae.cli import options
from polarized_vae.cli.serve import Host, Port, Public
from polarized_vae.cli.streams import print_json
from polarized_vae.support.errors import InputError
from polarized_vae.support.extras import needing
from polarized_vae.support.progress import console

if TYPE_CHECKING:
    from polarized_vae.study import Study

logger = logging.getLogger(__name__)

app = Typer(help="Have people compare systems' outputs, blind.", no_args_is_help=True)

_HOST, _PORT = "127.0.0.1", 8001
_ADDRESS = f"http://{_HOST}:{_PORT}"

StudyFile = Annotated[Path, Argument(metavar="STUDY", help="The study's file, such as study.sqlite.")]
PublicUrl = Annotated[
    str | None,
    Option(metavar="URL", help="Where raters reach the server, such as http://lab.example.org:8001."),
]


@app.command()
def create(
    path: StudyFile,
    input_file: Annotated[Path, Option("--input", metavar="PAIRS", help="A table of text and syntax.")],
    system: Annotated[
        list[str],
        Option(metavar="NAME=FILE", help="A system's outputs, a line for each pair. Give two or more."),
    ],
    examples: Annotated[int, Option(help="How many pairs to draw.")] = 100,
    raters: Annotated[int | None, Option(help="How many raters. Default: 5.")] = None,
    rater: Annotated[
        list[str] | None, Option(metavar="NAME", help="Name each rater instead. Repeatable.")
    ] = None,
    seed: Annotated[int, Option(help="The same seed draws the same examples.")] = 0,
    public_url: PublicUrl = None,
    encoding: options.Encoding = options.UTF8,
) -> None:
    """Draw the examples, and make a private link for each rater."""
    from polarized_vae.study import Study

    address, people = _address(public_url), _people(raters, rater, "--rater", default=5)
    study = Study.create(
        path, input_file, _files(system), raters=people, examples=examples, seed=seed, encoding=encoding
    )
    _print_new_links(study.raters(), address)
    console.print(f"Wrote {path}, with {len(study.examples):,} examples. Start it with `pvae study serve`.")


@app.command()
def add_rater(
    path: StudyFile,
    names: Annotated[list[str] | None, Argument(help="Default: one rater, with a number for a name.")] = None,
    raters: Annotated[int | None, Option(help="How many raters, in place of their names.")] = None,
    public_url: PublicUrl = None,
) -> None:
    """Make links for more raters. A running server takes them at once."""
    from polarized_vae.study import Study

    address, people = _address(public_url), _people(raters, names, "names", default=1)
    _print_new_links(Study(path).add_raters(people), address)


@app.command()
def serve(
    path: StudyFile,
    port: Port = _PORT,
    host: Host = _HOST,
    public: Public = False,
    public_url: PublicUrl = None,
) -> None:
    """Print the links, and take votes until Ctrl-C."""
    from polarized_vae.study import Study
    from polarized_vae.study.links import host_of

    with needing("web"):
        from polarized_vae.web import hosting
        from polarized_vae.web.study import study_app

    study, hosts = Study(path), [host_of(public_url)] if public_url else []
    with hosting.listen(host, port, public=public) as listener:
        if host in ("0.0.0.0", "::") and not public_url:
            logger.warning("These links work on this machine only. For others, add --public-url URL.")
        _announce(study, public_url or hosting.address(listener))
        hosting.run(study_app(study, hosts), listener)


@app.command()
def report(
    path: StudyFile,
    as_json: options.Json = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write the report as a page.")] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Also write every vote, for a spreadsheet.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the --html and --csv files.")] = False,
) -> None:
    """Each system's share of the majority votes, the ties, and how far the raters agree."""
    from polarized_vae.study import Study, study_report
    from polarized_vae.study.export import require_writable, write_csv, write_html
    from polarized_vae.study.terminal import print_report

    if html and csv and html.resolve() == csv.resolve():
        raise InputError(f"--html and --csv both name {html}. Give each its own file.")
    for file in filter(None, (html, csv)):
        require_writable(file, overwrite)
    study = Study(path)
    results = study_report(study)
    if html:
        write_html(results, path.name, html, overwrite)
        console.print(f"Wrote {html}")
    if csv:
        write_csv(study, csv, overwrite)
        console.print(f"Wrote {csv}")
    (print_json if as_json else print_report)(results)


def _files(systems: list[str]) -> dict[str, Path]:
    files = {}
    for system in systems:
        name, _, file = system.partition("=")
        if not file:
            raise InputError(f"--system is '{system}'. Give NAME=FILE, such as baseline=baseline.txt.")
        if name in files:
            raise InputError(f"Two systems are named '{name}'. Give each its own name.")
        files[name] = Path(file).expanduser()  # a shell leaves ~ as it is after the =
    return files


def _people(count: int | None, names: list[str] | None, naming: str, default: int) -> int | list[str]:
    if not names:
        return default if count is None else count
    if count is not None:
        raise InputError(f"Both --raters and {naming} are given. Give a number, or the names.")
    if len(names) == 1 and (name := names[0]).isdecimal():
        raise InputError(
            f"'{name}' could be a count or a name. Give --raters {name}, or a name such as rater-{name}."
        )
    return names


def _address(public_url: str | None) -> str:
    from polarized_vae.study.links import host_of

    host_of(public_url or _ADDRESS)
    return public_url or _ADDRESS


def _print_links(tokens: Mapping[str, str], address: str) -> None:
    from polarized_vae.study.links import link

    for name, token in tokens.items():
        print(f"{name}\t{link(address, token)}", flush=True)


def _print_new_links(tokens: Mapping[str, str], address: str) -> None:
    _print_links(tokens, address)
    if address == _ADDRESS:
        console.print(
            f"These links assume a server on this machine, at port {_PORT}. For another address, give "
            "--public-url URL, or send the links that `pvae study serve` prints."
        )


def _announce(study: "Study", address: str) -> None:
    from polarized_vae.study.links import link

    console.print("Send each rater their own link:")
    _print_links(study.raters(), address)
    console.print(f"Keep this one, for breaking ties: {link(address, study.organiser_token)}")
    console.print("Every vote is saved at once. Ctrl-C stops the server.")
