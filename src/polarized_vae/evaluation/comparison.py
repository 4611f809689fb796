"""Several models' scores in one table, with their mean and spread."""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from polarized_vae.evaluation.report.formats import formatted
from polarized_vae.evaluation.report.table import Table
from polarized_vae.model.folder import every_file
from polarized_vae.model.hub import locate
from polarized_vae.support.errors import InputError

logger = logging.getLogger(__name__)

# These describe the data, the judges or one model's uncertainty, or repeat another score.
_NOT_SCORES = {
    "": {"intervals", "pairs"},
    "attributes.*": {"judge", "tolerance"},
    "attributes.*.*": {"rows"},
    "guards": {"text", "syntax"},
    "latents": {"correlation_sentences"},
    "latents.subspaces.*": {"dimensions"},
    "leak": {"examples"},
    "disentanglement": {"examples"},
    "verdict": {"examples", "swaps"},
    "verdict.criteria.*": {"noise"},
}


def named_models(models: Sequence[Any] | Mapping[str, Any]) -> dict[str, Any]:
    """By the name of each one's column. Refuses a missing or repeated one before any is scored."""
    if not models:
        raise InputError("The list of models is empty. Give one or more.")
    if isinstance(models, Mapping):
        named = {str(name): model for name, model in models.items()}
    else:
        named = {
            str(own) if isinstance(own, str | Path) else f"model {n}": own for n, own in enumerate(models, 1)
        }
    sources = [own for own in named.values() if isinstance(own, str | Path)]
    if len(named) < len(models) or len({locate(own, every_file).resolve() for own in sources}) < len(sources):
        raise InputError("A model is given twice, which would understate the spread. Keep one.")
    return named


def compared(by_model: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """`models`, and for each score the `mean`, sample `std` and `count` over those that have it."""
    if len({own.get("held_out") for own in by_model.values()}) > 1:
        logger.warning("The models were scored on different dev data. For the same examples, give --data.")
    found: dict[str, list[float]] = {}
    for results in by_model.values():
        for name, value in _scores(results):
            found.setdefault(name, []).append(value)
    summary = {
        name: {"mean": fmean(own), "std": stdev(own) if len(own) > 1 else None, "count": len(own)}
        for name, own in found.items()
    }
    return {"models": dict(by_model), "summary": summary}


def format_results(results: Mapping[str, Any], format: str = "markdown") -> str:
    """What `evaluate` returned, as "csv", "markdown", "latex" or "text": a row for each score."""
    form = "z.6g" if format == "csv" else "z.3f"
    models = {name: dict(_scores(own)) for name, own in results.get("models", {"value": results}).items()}
    summary = results["summary"] if len(models) > 1 else {}
    rows = []
    for name in dict.fromkeys(name for scores in models.values() for name in scores):
        numbers = [scores.get(name) for scores in models.values()]
        numbers += [summary[name]["mean"], summary[name]["std"]] if summary else []
        rows.append([name, *("" if own is None else f"{own:{form}}" for own in numbers)])
    return formatted(Table("", ["score", *models, *["mean", "std"] * bool(summary)], rows, ""), format)


def _scores(part: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, float]]:
    """Each number, under its keys joined by dots."""
    if path == ("latents", "correlations"):
        part = {"/".join(own["between"]): own for own in part}
    if isinstance(part, int | float) and math.isfinite(part):
        yield ".".join(path), part
    elif isinstance(part, Mapping):
        skipped = {key for place, keys in _NOT_SCORES.items() if _matches(path, place) for key in keys}
        for key in (key for key in part if key not in skipped):
            yield from _scores(part[key], (*path, key))


def _matches(path: tuple[str, ...], place: str) -> bool:
    wanted = place.split(".") if place else []
    return len(path) == len(wanted) and all(own in ("*", key) for key, own in zip(path, wanted, strict=True))
