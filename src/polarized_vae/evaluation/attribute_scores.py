"""How often an output has the value that was asked for, and how often it keeps the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sklearn
from scipy.stats import binomtest

from polarized_vae.data import number
from polarized_vae.data.labels import label_key
from polarized_vae.evaluation.attributes import Attribute
from polarized_vae.evaluation.metrics.bootstrap import CONFIDENCE
from polarized_vae.evaluation.probes.judges import Judge
from polarized_vae.evaluation.swaps import Swaps
from polarized_vae.support.errors import InputError

_LISTED = 30  # labels in a message


@dataclass(frozen=True)
class Goal:
    """What one attribute is in each source, and should be in its output. Arrays have a value for each row."""

    attribute: Attribute
    judge: Judge
    source: np.ndarray
    wanted: np.ndarray  # the source's own, where no change is asked
    asked: np.ndarray  # of bool

    @classmethod
    def of(cls, name: str, attribute: Attribute, judge: Judge, swaps: Swaps) -> "Goal":
        """Refuses, by its line, a value that the judge does not know."""
        source = judge.read(swaps.inputs(swaps.texts))
        if name in swaps.exemplars:
            return cls(
                attribute,
                judge,
                source,
                judge.read(swaps.inputs(swaps.exemplars[name])),
                np.ones(len(source), bool),
            )
        cells, wanted = swaps.targets.get(name, [""] * len(source)), source.tolist()
        for row, cell in enumerate(cells):
            try:
                wanted[row] = _value(name, cell, judge) if cell else wanted[row]
            except InputError as error:
                raise swaps.at_fault(row, str(error)) from None
        return cls(attribute, judge, source, np.array(wanted), np.array(list(map(bool, cells))))


@dataclass(frozen=True)
class Verdict:
    goal: Goal
    found: np.ndarray  # in each output
    met: np.ndarray  # of bool: moved where a change was asked, and kept elsewhere
    counted: np.ndarray  # of bool: not where the number asked for is as good as the source's own

    @classmethod
    def on(cls, goal: Goal, outputs: Sequence[Any]) -> "Verdict":
        """An empty output has neither moved nor kept anything."""
        found, written = goal.judge.read(outputs), np.array([not is_empty(output) for output in outputs])
        if goal.judge.labels:
            return cls(goal, found, (found == goal.wanted) & written, np.ones(len(found), bool))
        drift, tolerance = np.abs(found - goal.source), goal.judge.tolerance
        met = np.where(goal.asked, np.abs(found - goal.wanted) < drift, drift <= tolerance)
        return cls(goal, found, met & written, ~goal.asked | (np.abs(goal.wanted - goal.source) > tolerance))

    def summary(self) -> dict[str, Any]:
        goal, judge = self.goal, self.goal.judge
        scores: dict[str, Any] = {"criterion": goal.attribute.criterion, "judge": judge.facts}
        if not judge.labels:
            scores["tolerance"] = judge.tolerance
        for name, rows in {"moved": goal.asked & self.counted, "kept": ~goal.asked}.items():
            if rows.any():
                scores[name] = _share(self.met[rows])
                if not judge.labels:
                    scores[name]["mean_error"] = float(np.abs(self.found - goal.wanted)[rows].mean())
        if "moved" in scores:
            copying = (goal.source == goal.wanted)[goal.asked & self.counted]
            scores["moved"]["by_copying"] = float(copying.mean())
        return scores

    def note(self, row: int) -> str:
        source, wanted, found = (
            values[row] if self.goal.judge.labels else f"{values[row]:.3g}"
            for values in (self.goal.source, self.goal.wanted, self.found)
        )
        return f"{source} → {found} ({f'asked: {wanted}' if self.goal.asked[row] else 'to be kept'})"


def is_empty(output: Any) -> bool:
    return output is None or (isinstance(output, str) and not output.strip())


def judges_signature(verdicts: Mapping[str, Verdict], seed: int) -> str:
    judges = (f"{name}:{verdict.goal.judge.facts['method']}" for name, verdict in verdicts.items())
    return f"judges|{'|'.join(judges)}|interval:wilson|seed:{seed}|sklearn:{sklearn.__version__}"


def _value(name: str, cell: str, judge: Judge) -> str | float:
    if not judge.labels:
        return number(cell)
    if label_key(cell) not in judge.labels:
        known = ", ".join(judge.labels[:_LISTED]) + ", …" * (len(judge.labels) > _LISTED)
        raise InputError(f"'{name}' has no value '{cell:.60}' in the training data. Choose from: {known}.")
    return label_key(cell)


def _share(met: np.ndarray) -> dict[str, Any]:
    """With Wilson's interval: a bootstrap of 30 hits in 30 would claim certainty."""
    interval = binomtest(int(met.sum()), len(met)).proportion_ci(CONFIDENCE, method="wilson")
    return {"share": float(met.mean()), "interval": list(map(float, interval)), "rows": len(met)}
