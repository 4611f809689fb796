"""Subspaces as a step of a scikit-learn pipeline."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from polarized_vae.data.table import TEXT, column_key, free_names
from polarized_vae.support.errors import InputError, unknown_choice
from polarized_vae.training.api import train

__all__ = ["SubspaceTransformer"]

_TARGET = "y"


class SubspaceTransformer(TransformerMixin, BaseEstimator):
    """Learns subspaces with the recipe `embeddings`, and gives their codes or the input without them.

    `X` is texts, or numbers [examples, features]. `subspaces` maps names to criteria, and is by default
    `{"label": "label"}`. A bare `label` or `value` reads a one-dimensional `y`, and `label:COLUMN` a column
    of a DataFrame `y`. The output is the codes of the subspaces in `keep` (by default all), side by side;
    or with `erase`, each example's own vector without those. The other arguments are those of `train`.
    After `fit`, `model_` is the `PolarizedVAE`.
    """

    def __init__(
        self,
        subspaces: Mapping[str, Any] | None = None,
        *,
        keep: str | Iterable[str] | None = None,
        erase: str | Iterable[str] | None = None,
        backbone: str | None = None,
        settings: Mapping[str, Any] | None = None,
        device: str = "auto",
        random_state: Any = 0,
    ) -> None:
        self.subspaces, self.keep, self.erase, self.backbone = subspaces, keep, erase, backbone
        self.settings, self.device, self.random_state = settings, device, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Refuses, with a `ValueError`, an unknown name in `keep` or `erase`, and a `y` that does not fit."""
        subspaces = self._criteria(y)
        if self.keep is not None and self.erase is not None:
            raise InputError("keep gives codes, and erase the input's own vector. Give one of them.")
        chosen = self.keep if self.erase is None else self.erase
        names = [chosen] if isinstance(chosen, str) else list(subspaces if chosen is None else chosen)
        for name in names:
            if name not in subspaces:
                raise unknown_choice("subspace", name, subspaces)
        if not names:
            raise InputError(f"keep or erase is empty. Name some of: {', '.join(subspaces)}.")

        examples = self._examples(X, of_text := _is_text(X), reset=True)
        columns = _columns(y, len(examples))
        (column,) = free_names([TEXT if of_text else "vector"], list(columns))
        self.model_ = train(
            {column: list(examples), **columns},
            text_column=column,
            recipe="embeddings",
            backbone=self.backbone,
            subspaces=subspaces,
            settings=self.settings,
            max_steps=None if self.erase is None else 1,  # erasers are found in closed form
            seed=int(check_random_state(self.random_state).randint(2**31)),
            device=self.device,
            verbose=False,
        )
        self.names_, self.erases_ = list(dict.fromkeys(names)), self.erase is not None
        self._output([])  # refuses a subspace that cannot be erased
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._output(self._examples(X, self.model_.medium == "text", reset=False))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """`NAME_0` and so on for codes. Erased numbers keep their names, and texts give `erased_0` on."""
        check_is_fitted(self)
        if not self.erases_:
            sizes = {name: self.model_.config.subspaces[name].size for name in self.names_}
        elif self.model_.medium == "text":
            sizes = {"erased": self._output([]).shape[1]}
        else:
            return OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array([f"{name}_{at}" for name, size in sizes.items() for at in range(size)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _output(self, examples: Any) -> np.ndarray:
        if self.erases_:
            return self.model_.erase(examples, self.names_)
        return np.hstack(list(self.model_.encode(examples, subspaces=self.names_).values()))

    def _criteria(self, y: Any) -> dict[str, Any]:
        given = {"label": "label"} if self.subspaces is None else self.subspaces
        if not isinstance(given, Mapping):
            raise InputError("subspaces maps names to criteria, as in {'sentiment': 'label'}. Give a dict.")
        bare = {name: own for name, own in given.items() if own in ("label", "value")}
        if bare and y is None:
            raise InputError(f"The criterion of '{min(bare)}' reads y, and y is None. Call fit(X, y).")
        if bare and hasattr(y, "columns") and len(y.columns) > 1:
            name = min(bare)
            raise InputError(f"y has several columns. Name one for '{name}': '{bare[name]}:{y.columns[0]}'.")
        target = column_key(str(y.columns[0])) if hasattr(y, "columns") else _TARGET
        return {**given, **{name: f"{own}:{target}" for name, own in bare.items()}}

    def _examples(self, X: Any, of_text: bool, reset: bool) -> Any:
        if not of_text:
            return validate_data(self, X, reset=reset, dtype=[np.float64, np.float32])
        texts = np.asarray(X, object)
        if not texts.ndim or texts.shape[1:] not in ((), (1,)):
            raise InputError(
                f"X has the shape {texts.shape}. Give a list or one column of texts, or only numbers."
            )
        return texts.ravel().tolist()


def _is_text(X: Any) -> bool:
    first = X.head(1) if hasattr(X, "head") else X[:1] if isinstance(X, list | tuple | np.ndarray) else X
    return any(isinstance(cell, str) for cell in np.asarray(first, object).flat)


def _columns(y: Any, count: int) -> dict[str, list[Any]]:
    """By position, as scikit-learn pairs `X` and `y`."""
    if y is None:
        return {}
    if hasattr(y, "columns"):
        columns = {str(name): list(y[name]) for name in y.columns}
    elif (values := np.asarray(y, object)).ndim and values.shape[1:] in ((), (1,)):
        columns = {_TARGET: values.ravel().tolist()}
    else:
        raise InputError(f"y has the shape {values.shape}. Give one column, or a DataFrame that names them.")
    if len(y) != count:
        raise InputError(f"X has {count:,} rows and y has {len(y):,}. Give one value for each example.")
    return columns
