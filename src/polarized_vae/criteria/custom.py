"""`custom:NAME`: a function or object of the user's. It lives in Python only, and no model stores it."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import numpy as np

from polarized_vae.config import MiningConfig
from polarized_vae.criteria.base import answers
from polarized_vae.criteria.base.cosines import CosineCriterion
from polarized_vae.criteria.base.criterion import Criterion
from polarized_vae.criteria.label import Label
from polarized_vae.criteria.likeness import Likeness
from polarized_vae.criteria.pairs import ListedPairs
from polarized_vae.criteria.score import Score
from polarized_vae.criteria.value import Value
from polarized_vae.data import Corpus
from polarized_vae.support.errors import InputError, MissingSource

_METHODS = ("values", "pairs", "encode")
_FORMS = (
    "Give a criterion's name, a function of one example or of two, a dict from examples to values, or an "
    "object with a method values(examples), pairs(examples) or encode(examples)."
)


class Custom:
    """Turns what the user gave into one of the library's own criteria."""

    def __init__(self, name: str, given: Any) -> None:
        self._name = name
        self._given: Any = given.get if isinstance(given, Mapping) else given
        self._form = _form(name, self._given)
        self._known: dict[str, str | float | None] = {}

    @property
    def has_values(self) -> bool:
        return self._form in ("one", "values")

    def answer(self, text: str) -> str | float | None:
        """The value of a text that a model wrote. None if the function only looks up those that it knows."""
        try:
            return self._values([text], [text])[0] if text.strip() else None
        except LookupError:
            return None

    def on(self, corpus: Corpus, settings: MiningConfig) -> Criterion:
        name, examples = self._name, answers.examples_for_user(corpus)
        if self.has_values:
            values = self._values(corpus.examples, examples)
            cells = [None if value is None else str(value) for value in values]
            kind = Value if any(isinstance(value, float) for value in self._known.values()) else Label
            return kind(replace(corpus, columns={name: cells}), settings, name)
        if self._form == "pairs":
            pairs = answers.as_pairs(name, self._given.pairs(examples), len(corpus))
            listed = replace(corpus, pairs=pairs)
            return Score(listed, settings, name) if pairs.columns else ListedPairs(listed, settings)
        if self._form == "encode":
            return _Vectors(
                corpus, settings, answers.as_vectors(name, self._given.encode(examples), len(corpus))
            )

        def likeness(left: int, right: int) -> float:
            return answers.as_likeness(name, answers.ask(name, self._given, examples[left], examples[right]))

        return Likeness(corpus, settings, name, likeness)

    def _values(self, names: list[str], examples: list[Any]) -> list[str | float | None]:
        """The function is called once for each example."""
        new = {
            name: example for name, example in zip(names, examples, strict=True) if name not in self._known
        }
        if self._form == "one":
            given = [answers.ask(self._name, self._given, example) for example in new.values()]
        else:
            given = list(self._given.values(list(new.values()))) if new else []
        if len(given) != len(new):
            raise InputError(
                f"The criterion of '{self._name}' gave {len(given):,} values for {len(new):,} examples. "
                "Give one for each, with None for a blank."
            )
        self._known |= zip(new, (answers.as_value(self._name, each) for each in given), strict=True)
        if len(kinds := {type(value): value for value in self._known.values() if value is not None}) > 1:
            raise InputError(
                f"The criterion of '{self._name}' gave both a label, {kinds[str]!r}, and a number, "
                f"{kinds[float]:g}. Keep to one kind, with None for a blank."
            )
        return [self._known[name] for name in names]


class _Vectors(CosineCriterion):
    usage = "embedding"

    def __init__(self, corpus: Corpus, settings: MiningConfig, vectors: np.ndarray) -> None:
        super().__init__(corpus, settings)
        self._vectors = vectors

    def vectors(self) -> np.ndarray:
        return self._vectors

    def content(self) -> tuple[object, ...]:
        return (*super().content(), self.directions)


_at_hand: ContextVar[dict[str, Custom]] = ContextVar("at_hand")


@contextmanager
def custom_criteria(
    subspaces: Mapping[str, Any] | Iterable[str] | None,
) -> Iterator[Mapping[str, str] | Iterable[str] | None]:
    """Yields `subspaces` with each function or object replaced by `custom:NAME`, valid within the block."""
    given = subspaces if isinstance(subspaces, Mapping) else {}
    customs = {name: Custom(name, each) for name, each in given.items() if not isinstance(each, str)}
    token = _at_hand.set(customs)
    try:
        yield {**given, **{name: f"custom:{name}" for name in customs}} if customs else subspaces
    finally:
        _at_hand.reset(token)


def add_custom(name: str, given: Any) -> str:
    """Its criterion's name, which is valid until the enclosing `custom_criteria` ends."""
    _at_hand.get()[name] = Custom(name, given)
    return f"custom:{name}"


def custom_named(name: str) -> Custom:
    if name not in _at_hand.get({}):
        raise MissingSource(
            f"The criterion 'custom:{name}' stands for a Python function, which a model does not store. "
            f"Give it again, as subspaces={{'{name}': function}} or --subspace {name}=MODULE:NAME."
        )
    return _at_hand.get()[name]


def _form(name: str, given: Any) -> str:
    if inspect.isclass(given) and any(hasattr(given, method) for method in _METHODS):
        raise InputError(f"The criterion of '{name}' is a class. Give an instance: {given.__name__}().")
    for method in _METHODS:
        if callable(getattr(given, method, None)):
            return method
    if not callable(given):
        raise InputError(f"The criterion of '{name}' cannot be a {type(given).__name__}. {_FORMS}")
    try:
        signature = inspect.signature(getattr(given, "forward", given))
    except ValueError:  # some built-in functions have none
        return "one"
    for form, examples in (("one", ["a"]), ("two", ["a", "b"])):
        try:
            signature.bind(*examples)
        except TypeError:
            continue
        return form
    raise InputError(f"The criterion of '{name}' takes {signature}. {_FORMS}")
