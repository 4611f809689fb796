"""Running DeBERTa's graph."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from polarized_vae.text.pretrained.backbone import Backbone
from polarized_vae.text.pretrained.int8.sessions import Session


class Int8Deberta:
    def __init__(self, backbone: Backbone, marked_layer: int) -> None:
        self._checkpoint = backbone.checkpoint
        self._session = Session("deberta_graph:encoder", 1, backbone, marked_layer)

    def states(self, sequences: Sequence[list[int]], marks: np.ndarray) -> torch.Tensor:
        """[sequences, longest, width], as `marks` is. Each thread takes whole sequences, with no padding."""
        run, table, states = self._session.open(), self._checkpoint.table.numpy(), np.zeros_like(marks)

        def fill(row: int) -> None:
            ids = sequences[row]
            distances = self._distances(len(ids))
            window = np.array([distances.min(), distances.max() + 1], np.int64)
            by_head = np.tile(
                distances - distances.min(), (self._checkpoint.config["num_attention_heads"], 1, 1)
            )
            inputs = {"embedded": table[None, ids], "marks": marks[None, row, : len(ids)]}
            states[row, : len(ids)] = run(**inputs, window=window, distances=by_head)[0][0]

        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            list(pool.map(fill, range(len(sequences))))
        return torch.from_numpy(states)

    def _distances(self, length: int) -> np.ndarray:
        """[length, length] rows of the table of relative positions. Far ones share rows, on a log scale."""
        config = self._checkpoint.config
        buckets, farthest = config["position_buckets"], config["max_position_embeddings"] - 1
        steps, exact = np.subtract.outer(np.arange(length), np.arange(length)), buckets // 2
        far = np.ceil(np.log(np.maximum(abs(steps), exact) / exact) / np.log(farthest / exact) * (exact - 1))
        bucketed = np.where(abs(steps) <= exact, steps, (far + exact) * np.sign(steps))
        return np.clip(bucketed + buckets, 0, 2 * buckets - 1).astype(np.int32)
