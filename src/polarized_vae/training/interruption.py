"""Ctrl-C and SIGTERM, put off until the step in hand is done and saved."""

import signal
import sys
import threading
from types import FrameType
from typing import Any, NoReturn, Self


class Interruption:
    """Notes the first signal while it is entered. A second Ctrl-C is not put off."""

    def __init__(self) -> None:
        self._noted = 0
        self._handlers: dict[int, Any] = {}  # the program's own

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():  # no other may handle signals
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) not in (signal.SIG_IGN, None):  # None: set outside Python
                    self._handlers[number] = signal.signal(number, self._note)
        return self

    def __exit__(self, *error: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    @property
    def number(self) -> int:
        """The signal that has come, or 0. Another thread sees Ctrl-C only in how the main one ended."""
        ended_by = None if threading.main_thread().is_alive() else getattr(sys, "last_value", None)
        return signal.SIGINT if isinstance(ended_by, KeyboardInterrupt) else self._noted

    def obey(self, number: int) -> NoReturn:
        """Runs the program's own handler, if it has one, and ends as the signal would have."""
        if callable(handler := self._handlers.get(number)):
            handler(number, None)
        if number == signal.SIGINT:
            raise KeyboardInterrupt
        raise SystemExit(128 + number)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if self._noted and number == signal.SIGINT:
            raise KeyboardInterrupt
        self._noted = self._noted or number
