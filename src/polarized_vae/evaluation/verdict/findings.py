"""What a verdict's figures mean, and what to try."""

from collections.abc import Iterator, Mapping
from typing import Any

from polarized_vae.config import Config

_WEAK = 0.5  # of the way from doing nothing to a perfect score
_BEHIND_JUDGE = 0.05
_LEAKING = 0.5  # of what the criterion's own subspace gains
_KEPT, _KEPT_BLEU = 0.7, 25


def findings(config: Config, verdict: Mapping[str, Any]) -> list[dict[str, str]]:
    """Each has a `subspace`, a `kind` (failed, weak, leak or unjudged) and a `text`. None is good news."""
    return [
        {"subspace": name, "kind": kind, "text": text}
        for name in config.subspaces
        for kind, text in (*_of_criterion(name, config, verdict), *_of_swap(name, config, verdict))
    ]


def gain(score: float, baseline: float) -> float:
    """The share of the way from the baseline to a perfect score."""
    return (score - baseline) / max(1 - baseline, 1e-9)


def _of_criterion(name: str, config: Config, verdict: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    subspace, reading = config.subspaces[name], verdict["criteria"].get(name)
    if reading is None:
        if subspace.criterion != "none":
            yield "unjudged", f"'{name}' was not judged: too few held-out examples show its criterion."
        return
    scores, baseline = reading["scores"], reading["baseline"]
    judge = verdict["swaps"].get(name, {}).get("judge", 0)
    if scores[name] - baseline <= reading["noise"]:
        fix = "Check with `pvae inspect` that its positives are alike, then give more examples or steps."
        if not subspace.weight:
            fix = f"Its proximity loss is off: set subspaces.{name}.weight."
        yield "failed", f"'{name}' holds its criterion no better than guessing. {fix}"
        return
    if scores[name] < judge - max(_BEHIND_JUDGE, reading["noise"]):
        yield "weak", f"'{name}' reads its label worse than a plain classifier, which gets {judge:.0%}."
    elif gain(scores[name], baseline) < _WEAK:
        yield "weak", f"'{name}' holds its criterion only weakly."
    least = baseline + reading["noise"] / 2 + _LEAKING * (scores[name] - baseline)
    # A subspace that holds the words has to know what they say.
    others = (other for other, own in config.subspaces.items() if other != name and not own.memory)
    for other in (other for other in others if scores[other] > least):
        independence = max(10, 3 * config.subspaces[other].independence)
        yield (
            "leak",
            f"The criterion of '{name}' can be read from '{other}' too. Unless the two go together in the "
            f"data, try --set subspaces.{other}.independence={independence:g}.",
        )


def _of_swap(name: str, config: Config, verdict: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if (swap := verdict["swaps"].get(name)) is None:
        return
    moved = swap["moved"]
    if moved["interval"][0] <= moved["by_copying"]:
        yield "failed", f"Swapping '{name}' moves it no more often than a copy does."
    elif gain(moved["share"], moved["by_copying"]) < _WEAK:
        fix = (
            "A lower --min-confidence shows more edits." if config.infills else "--strength 2 pushes harder."
        )
        yield "weak", f"Swapping '{name}' often leaves it as it was. {fix}"
    lost = [f"'{other}'" for other, share in swap["kept"].items() if share < _KEPT]
    if lost := lost + ["most of the words"] * (swap.get("bleu_text", 100) < _KEPT_BLEU):
        yield "weak", f"Swapping '{name}' changes {' and '.join(lost)} too."
