"""Graphs are written once, kept in the cache, and opened once in each process."""

import os
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

import numpy as np

from polarized_vae.support.cache import cached, fingerprint
from polarized_vae.text.pretrained.backbone import Backbone

_VERSION = 1  # of the graphs: raise it when one changes


def open_session(model: Any, threads: int) -> Any:
    """`model` is a file, or its bytes."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.enable_mem_pattern = False  # it would plan anew for every length of sentence
    options.add_session_config_entry("session.force_spinning_stop", "1")  # other sessions need the cores
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class Session:
    """One graph. `builder` names a function of the backbone and `arguments`, imported only when needed."""

    def __init__(self, builder: str, threads: int, backbone: Backbone, *arguments: Any) -> None:
        self._builder, self._threads, self._arguments = builder, threads, (backbone, *arguments)
        self._opened: dict[int, Any] = {}  # by process: a forked one has none of the session's threads

    def open(self) -> Callable[..., list[np.ndarray]]:
        if os.getpid() not in self._opened:
            backbone, *arguments = self._arguments
            key = fingerprint(_VERSION, self._builder, backbone.identity(), *arguments)
            graph = cached(
                "int8",
                key,
                lambda: {"graph": resolve_name(f"{__package__}.{self._builder}")(*self._arguments)},
            )
            self._opened[os.getpid()] = open_session(graph["graph"].tobytes(), self._threads)
        session = self._opened[os.getpid()]
        return lambda **inputs: session.run(None, inputs)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opened": {}}
