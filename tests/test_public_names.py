"""A line of fixtures/public.txt is a promise. Add one for each new name; never change or remove one."""

import inspect
import pkgutil
from pathlib import Path

from typer.main import get_command

import polarized_vae
from polarized_vae import Candidate, Decoding, evaluation, nn, study
from polarized_vae.cli import app
from polarized_vae.config import Config
from polarized_vae.criteria.names import CRITERIA
from polarized_vae.model.neighbours import Hit
from polarized_vae.proximity import PROXIMITIES
from polarized_vae.recipes import recipe_names
from polarized_vae.web.app import explorer_app
from polarized_vae.web.study import study_app

PINNED = Path(__file__).parent / "fixtures/public.txt"
DOCUMENTED = [
    "callbacks:TensorBoard.__init__",
    "data:corpus_from",
    "data:grammar_corpus",
    "model.neighbours:Index.search",
    "syntax.distance:Forest",
    "syntax.distance:Forest.distances",
    "syntax.distance:tree_distance",
    "syntax.parser:Parser.load",
    "syntax.parser:Parser.parse",
    "syntax.parser:Parser.parse_words",
    "syntax.parser:parse_cached",
    "syntax.scoring:score_trees",
    "syntax.tree:read_tree",
    "syntax.treebank:read_treebank",
    "sklearn:SubspaceTransformer",
    "sklearn:SubspaceTransformer.__init__",
    "study:Study.create",
    *(f":PolarizedVAE.{name}" for name in vars(polarized_vae.PolarizedVAE) if not name.startswith("_")),
    *(f":{name}" for name in polarized_vae.__all__),
    *(f"evaluation:{name}" for name in evaluation.__all__),
    *(f"nn:{name}" for name in nn.__all__),
    *(f"nn:ProximityLoss.{name}" for name in ("__init__", "forward", "in_batch", "graded")),
    *(f"nn:ProximityBatchSampler.{name}" for name in ("__init__", "split")),
    *(f"study:{name}" for name in study.__all__),
]


def python_names():
    for name in DOCUMENTED:
        found = pkgutil.resolve_name(f"polarized_vae.{name}".replace(".:", ":"))
        yield f"python {name.lstrip(':')}"
        parameters = inspect.signature(found).parameters.values() if inspect.isroutine(found) else ()
        for place, own in enumerate(parameters):
            where = {own.KEYWORD_ONLY: "by name", own.VAR_KEYWORD: "any names"}.get(own.kind, f"at {place}")
            default = "Decoding()" if own.default == Decoding() else repr(own.default)
            if own.name != "self":
                yield f"python {name.lstrip(':')} {own.name} {where}" + f" = {default}" * (
                    own.default is not own.empty
                )
    for kind in (Candidate, Hit):
        yield from (f"field {kind.__name__} {name} at {place}" for place, name in enumerate(kind._fields))
    yield from (f"field Decoding {name} = {field.default}" for name, field in Decoding.model_fields.items())


def flags(command, path="pvae"):
    for own in command.params:
        yield from (f"{path} {flag}" + " (required)" * own.required for flag in own.opts)
    for name, below in getattr(command, "commands", {}).items():
        yield from flags(below, f"{path} {name}")


def routes():
    for kind, own in {"explorer": explorer_app(None), "study": study_app(None)}.items():
        described = own.openapi()
        for path, methods in described["paths"].items():
            yield from (f"{kind} {method.upper()} {path}" for method in methods)
        yield from keys(f"{kind} key", described["components"]["schemas"])


def keys(kind, schemas):
    for name, schema in schemas.items():
        if "ValidationError" not in name:
            yield from (f"{kind} {name}.{key}" for key in schema.get("properties", ()))


def public():
    settings = Config.model_json_schema()
    return {
        *python_names(),
        *flags(get_command(app)),
        *routes(),
        *keys("setting", settings["$defs"] | {"Config": settings}),
        *(f"recipe {name}" for name in recipe_names()),
        *(f"criterion {name}" for name in CRITERIA),
        *(f"proximity {name}" for name in PROXIMITIES),
    }


def test_the_public_names_arguments_flags_and_routes_are_the_pinned_ones():
    pinned, now = set(PINNED.read_text(encoding="utf-8").splitlines()), public()
    assert not pinned - now, "These were released, and must keep working."
    assert not now - pinned, "These are new. Pin them, if they are meant to be public."
