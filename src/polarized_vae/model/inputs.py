"""The types that pass between the core and a medium."""

from typing import Any, Protocol, Self, TypeAlias

import numpy as np

Example: TypeAlias = Any  # a text; or a path, a file's bytes or an array
Examples: TypeAlias = Any  # one example, or an iterable of them
Output: TypeAlias = Any  # a text, or an array
Codec: TypeAlias = Any  # what a medium fits to the training data and stores, such as a vocabulary


class Inputs(Protocol):
    """Examples as a medium's encoders take them."""

    @property
    def lengths(self) -> np.ndarray:
        """[examples] 0 for a blank one."""

    def __len__(self) -> int: ...

    def select(self, indices: np.ndarray, /) -> Self: ...
