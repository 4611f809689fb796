"""The one warning that ends a command, if some of its inputs came back as they were."""

import logging
from collections import Counter
from typing import Any, Self

from polarized_vae.candidate import unchanged_summary

logger = logging.getLogger(__name__)


class UnchangedCount:
    def __init__(self) -> None:
        self._reasons: Counter[str] = Counter()
        self._total = 0

    def __enter__(self) -> Self:
        return self

    def add(self, result: dict[str, Any]) -> None:
        """`result` is as --json prints it. A blank input has no candidates, and is not counted."""
        for first in result.get("candidates", ())[:1]:
            self._total += 1
            self._reasons.update(filter(None, [first["reason"]]))

    def __exit__(self, *_: object) -> None:
        if self._reasons:
            logger.warning("%s", unchanged_summary(self._reasons, self._total))
