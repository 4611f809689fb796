"""The paper's claims, each put as a test of our results."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from experiments.paper import published, rows
from experiments.paper.figure import trade_off

Results = dict[str, dict[str, Any]]
Finding = tuple[str, str]  # verdict, evidence

HELD, FAILED, UNCLEAR = "held", "**did not hold**", "**not shown**: the intervals overlap"


class Claim(NamedTuple):
    statement: str
    verdict: str
    evidence: str


def judge_claims(results: Results) -> list[Claim]:
    def beats(key: str, row: str, *rivals: str, lower: bool = False) -> Callable[[], Finding]:
        return lambda: _beats(results, key, row, rivals, lower)

    tests: dict[str, Callable[[], Finding]] = {
        "The polarized model reaches ΔGM 4.88": lambda: _reaches_published(results),
        "It transfers better than the standard VAE (ΔGM)": beats("delta_gm", "polarized", "standard"),
        "It is competitive with DSS-VAE (ΔGM)": lambda: _keeps_up(results, "polarized", rows.DSS_VAE),
        "It takes fewer words from the exemplar than DSS-VAE (BLEU to `syntax`)": beats(
            "bleu_syntax", "polarized", rows.DSS_VAE, lower=True
        ),
        "DSS-VAE keeps more of the text's words (BLEU to `text`)": beats(
            "bleu_text", rows.DSS_VAE, "polarized"
        ),
        "It comes nearer the exemplar's tree than DSS-VAE (TED to `syntax`)": beats(
            "ted_syntax", "polarized", rows.DSS_VAE, lower=True
        ),
        "Word overlap can stand in for entailment (ΔGM, with [our measure](#word-overlap))": lambda: (
            _keeps_up(results, "wo", "polarized")
        ),
        "It can when measured by BLEU, as in the paper (ΔGM)": lambda: _keeps_up(
            results, "wo-bleu", "polarized"
        ),
        "Trees do better than length (ΔGM)": beats("delta_gm", "polarized", "len"),
        "Without labels or trees it beats the standard VAE (ΔGM on test; [not on dev](#word-overlap))": beats(
            "delta_gm", "wo-len", "standard"
        ),
        "Cosine is the best proximity function (ΔGM)": beats("delta_gm", *rows.TABLE_2),
        "Its subspaces are less correlated than the standard VAE's": lambda: _less_correlated(results),
        "Reconstruction trades against sample quality": lambda: _trades_off(results),
        "Proximity losses do not worsen that trade": lambda: _no_worse_trade(results),
    }
    claims = []
    for statement, test in tests.items():
        try:
            claims.append(Claim(statement, *test()))
        except KeyError as missing:
            if missing.args[0] not in rows.ROWS:
                raise
            claims.append(Claim(statement, "not tested", f"the row `{missing.args[0]}` has not been run"))
    return [
        *claims,
        Claim("People prefer its meaning, and DSS-VAE's syntax", "not tested", "no people rated our outputs"),
    ]


def _verdict(held: bool) -> str:
    return HELD if held else FAILED


def _reaches_published(results: Results) -> Finding:
    scores = results["polarized"]["transfer"]
    low, high = scores["intervals"]["delta_gm"]
    return _verdict(
        scores["delta_gm"] >= published.TABLE_1["polarized"][-1]
    ), f"{scores['delta_gm']:.2f} ({low:.2f} to {high:.2f})"


def _beats(results: Results, key: str, row: str, rivals: tuple[str, ...], lower: bool) -> Finding:
    """Held only if the row's interval is clear of every rival's."""
    sign = -1 if lower else 1
    ours, *theirs = (
        np.sort(sign * np.array(results[name]["transfer"]["intervals"][key])) for name in (row, *rivals)
    )
    evidence = ", ".join(f"{name} {results[name]['transfer'][key]:.2f}" for name in (row, *rivals))
    if all(ours[0] > other[1] for other in theirs):
        return HELD, evidence
    return FAILED if any(ours[1] < other[0] for other in theirs) else UNCLEAR, evidence


def _keeps_up(results: Results, row: str, rival: str) -> Finding:
    ours, theirs = (results[name]["transfer"]["delta_gm"] for name in (row, rival))
    return _verdict(
        ours >= 0.9 * theirs
    ), f"{row} {ours:.2f}, {rival} {theirs:.2f}; the bar is 90% of the second"


def _less_correlated(results: Results) -> Finding:
    ours, theirs = (
        results[name]["model"]["latents"]["correlations"][0] for name in ("polarized", "standard")
    )
    evidence = "; ".join(f"{key} {ours[key]:.3f} against {theirs[key]:.3f}" for key in ("max", "mean"))
    return _verdict(all(ours[key] < theirs[key] for key in ("max", "mean"))), evidence


def _trades_off(results: Results) -> Finding:
    ends = {model: trade_off(results, model)[[0, -1]] for model in ("standard", "polarized")}
    evidence = "; ".join(
        f"{model}: BLEU {light[0]:.1f} to {heavy[0]:.1f}, perplexity {light[1]:.1f} to {heavy[1]:.1f}"
        for model, (light, heavy) in ends.items()
    )
    return _verdict(
        all((heavy < light).all() for light, heavy in ends.values())
    ), f"as the KL weight rises, {evidence}"


def _no_worse_trade(results: Results) -> Finding:
    """A polarized model is beaten if the standard VAE's curve has as much BLEU at a lower perplexity."""
    ours, theirs = trade_off(results, "polarized"), trade_off(results, "standard")
    theirs = theirs[theirs[:, 0].argsort()]
    beaten = int((np.interp(ours[:, 0], *theirs.T, right=np.inf) < ours[:, 1]).sum())
    return _verdict(
        2 * beaten < len(ours)
    ), f"the standard VAE's curve beats {beaten} of {len(ours)} polarized models"
