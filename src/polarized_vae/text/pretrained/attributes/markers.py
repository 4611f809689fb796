"""Attribute markers, from linear classifiers over the backbone, so that unseen words have evidence too."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.text.pretrained.attributes.encoder import FrozenEncoder
from polarized_vae.text.pretrained.sentences import Ids

_NUMBER_BANDS = 3  # low, middle and high
_OF_CONTEXT = 1 / 3  # its share of the evidence: alone, it spreads to words such as "and"
_STATES_C, _EMBEDDINGS_C, _RIDGE = 0.01, 1.0, 3.0


class Embeddings:
    """The backbone's token embeddings, centred and of length 1."""

    def __init__(self, frozen: FrozenEncoder) -> None:
        self._checkpoint = frozen.checkpoint

    @cached_property
    def _centre(self) -> np.ndarray:
        return self._checkpoint.table.mean(0).numpy()

    def of(self, tokens: Sequence[int] | np.ndarray) -> np.ndarray:
        rows = self._checkpoint.table.numpy()[np.asarray(tokens, np.int64)] - self._centre
        return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)


class Markers(nn.Module):
    """Scores each token for each class. A difference of 1 is the training text's standard deviation."""

    contextual: Tensor  # [width + 1, classes], on the encoder's states; the last row is the bias
    lexical: Tensor  # the same, on the token embeddings
    sides: Tensor  # the two classes that minimal pairs turn into each other, or -1
    keeps_meaning: Tensor  # whether both sides of such a pair say the same

    def __init__(self, values: tuple[str, ...] | tuple[float, ...], frozen: FrozenEncoder) -> None:
        super().__init__()
        self._frozen, self._embeddings = frozen, Embeddings(frozen)
        self.class_of_value = np.arange(len(values))
        if not isinstance(values[0], str):
            bands = np.linspace(0, _NUMBER_BANDS - 1, len(values)).round()
            self.class_of_value = np.unique(bands, return_inverse=True)[1]
        self.classes = int(self.class_of_value.max()) + 1
        self.has_opposites = self.classes == 2 or not isinstance(values[0], str)
        for name in ("contextual", "lexical"):
            self.register_buffer(name, torch.zeros(frozen.width + 1, self.classes))
        self.register_buffer("sides", torch.full((2,), -1))
        self.register_buffer("keeps_meaning", torch.tensor(False))

    def fit(self, sentences: Sequence[Ids], values: np.ndarray) -> None:
        """`values` has the index of each sentence's value."""
        from sklearn.linear_model import Ridge

        classes = self.class_of_value[values]
        if len(set(classes)) < 2:
            return
        pooled = self._frozen.pooled(sentences).numpy()
        contextual = self._classifier(pooled, pooled.std(0).clip(1e-4), classes, _STATES_C)
        in_context = [_scores(self._states(ids), contextual) for ids in sentences]

        # Two noisy lexicons, which are averaged: a bag of embeddings, and what a token adds to its sentence.
        bags = np.stack([self._embeddings.of(ids).sum(0) / len(ids) ** 0.5 for ids in sentences])
        of_bags = self._classifier(bags, np.ones(1), classes, _EMBEDDINGS_C)
        tokens, places, counts = np.unique(np.concatenate(sentences), return_inverse=True, return_counts=True)
        added, embedded = np.zeros((len(tokens), self.classes)), self._embeddings.of(tokens)
        np.add.at(added, places, np.concatenate([own - own.mean(0) for own in in_context]))
        ridge = Ridge(_RIDGE).fit(embedded, added / counts[:, None], sample_weight=counts**0.5)
        lexicons = [of_bags, np.vstack([ridge.coef_.T, ridge.intercept_])]
        for weights in lexicons:
            weights[-1] -= _scores(embedded, weights)[places].mean(0)
            weights /= _spread(_scores(embedded, weights)[places])
        self.lexical.copy_(torch.from_numpy(np.mean(lexicons, 0)))
        self.contextual.copy_(torch.from_numpy(contextual / _spread(np.concatenate(in_context))))

    def of_tokens(self, embedded: np.ndarray) -> np.ndarray:
        """[tokens, classes] out of context, from their `Embeddings`."""
        return _scores(embedded, self.lexical.cpu().numpy())

    def scores(self, ids: Ids) -> np.ndarray:
        """The sentence's, for each class."""
        return _scores(self._frozen.pooled([ids]).numpy(), self.contextual.cpu().numpy())[0]

    def predict(self, ids: Ids) -> int:
        """The sentence's class."""
        return int(self.scores(ids).argmax())

    def rival(self, scores: np.ndarray, wanted: int | None) -> int:
        """The best class but the `wanted` one."""
        return int(np.where(np.arange(self.classes) == wanted, -np.inf, scores).argmax())

    def evidence(self, ids: Ids, wanted: int | None = None) -> np.ndarray:
        """Each token's evidence for the sentence's class and against the `wanted` one, or all the others."""
        in_context = _scores(self._states(ids), self.contextual.cpu().numpy())
        scores = _OF_CONTEXT * in_context + (1 - _OF_CONTEXT) * self.of_tokens(self._embeddings.of(ids))
        own = self.rival(in_context.mean(0), wanted)
        if wanted is None:
            return (scores[:, own] - scores.mean(1)) * self.classes / max(self.classes - 1, 1)
        return scores[:, own] - scores[:, wanted]

    def _states(self, ids: Ids) -> np.ndarray:
        return self._frozen.states(ids)[len(self._frozen.before) : -1].numpy()

    def _classifier(self, rows: np.ndarray, scale: np.ndarray, classes: np.ndarray, c: float) -> np.ndarray:
        """[width + 1, classes], for rows as they are. Each row's scores add up to 0."""
        from sklearn.linear_model import LogisticRegression

        centre = rows.mean(0)
        fitted = LogisticRegression(C=c, class_weight="balanced", max_iter=1000)
        fitted.fit((rows - centre) / scale, classes)
        slopes = fitted.coef_ / scale
        weights = np.zeros((rows.shape[1] + 1, self.classes))
        # With two classes, scikit-learn gives only the second one's row.
        weights[:, fitted.classes_[-len(slopes) :]] = np.vstack(
            [slopes.T, fitted.intercept_ - slopes @ centre]
        )
        return weights - weights.mean(1, keepdims=True)


def _scores(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return rows @ weights[:-1] + weights[-1]


def _spread(scores: np.ndarray) -> float:
    """The root mean square of the difference between two classes' scores."""
    return max(float(np.sqrt(2 * scores.var(1, ddof=1).mean())), 1e-9)
