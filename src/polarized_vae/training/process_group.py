"""The processes that train one model: this one alone, all that `torchrun` started, or the caller's group."""

import atexit
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors.numpy import load, save
from torch import distributed

from polarized_vae.support.atomic import staged_in
from polarized_vae.support.devices import resolve_device
from polarized_vae.support.errors import InputError

# The others wait this long for the leader to parse and mine.
_TIMEOUT = timedelta(hours=6)

Result = TypeVar("Result")


@dataclass(frozen=True)
class ProcessGroup:
    device: torch.device
    rank: int = 0
    size: int = 1
    host: "distributed.ProcessGroup | None" = None  # for CPU tensors; None is the default group

    @property
    def is_leader(self) -> bool:
        return self.rank == 0

    def broadcast_flag(self, answer: bool) -> bool:
        if self.size == 1:
            return answer
        flag = torch.tensor(int(answer))  # on the host, so that no GPU has to wait for it
        distributed.broadcast(flag, src=0, group=self.host)
        return bool(flag)

    def maximum(self, *numbers: float) -> list[float]:
        """Each number's maximum over all processes."""
        if self.size == 1:
            return list(numbers)
        shared = torch.tensor(numbers, dtype=torch.float64)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX, group=self.host)
        return shared.tolist()

    def run_on_leader(self, work: Callable[[], object]) -> None:
        """The others wait for the leader's work, and stop if it fails."""
        self.run_leader_first(work if self.is_leader else lambda: None, {})

    def run_leader_first(self, work: Callable[[], Result], files: Mapping[Path, Sequence[str]]) -> Result:
        """The leader does the work and sends its `files`. The others then do it, using those as a cache.

        Each process names its own folders, in the same order. File names are read when the leader is done.
        """
        if not self.is_leader:
            if not self.broadcast_flag(False):
                raise InputError("The first process stopped. Its message gives the cause.")
            for folder in files:
                self._receive(folder)
            return work()
        succeeded = False
        try:
            result, succeeded = work(), True
        finally:
            self.broadcast_flag(succeeded)
        for folder, names in files.items() if self.size > 1 else ():
            self._send(folder, names)
        return result

    def _send(self, folder: Path, names: Sequence[str]) -> None:
        """As tensors of bytes, since torch's object collectives pickle."""
        contents = {name: np.fromfile(folder / name, np.uint8) for name in names if (folder / name).exists()}
        payload = torch.frombuffer(bytearray(save(contents)), dtype=torch.uint8)
        distributed.broadcast(torch.tensor(len(payload)), src=0, group=self.host)
        distributed.broadcast(payload, src=0, group=self.host)

    def _receive(self, folder: Path) -> None:
        distributed.broadcast(size := torch.tensor(0), src=0, group=self.host)
        distributed.broadcast(payload := torch.empty(int(size), dtype=torch.uint8), src=0, group=self.host)
        for name, content in load(payload.numpy().tobytes()).items():
            if not (path := folder / name).exists():
                with staged_in(path.parent) as staging:  # processes on one machine share a cache
                    content.tofile(staging / path.name)

    def all_agree(self, digest: str) -> bool:
        if self.size == 1:
            return True
        own = torch.tensor(list(digest.encode()))
        everyone = [torch.empty_like(own) for _ in range(self.size)]
        distributed.all_gather(everyone, own, group=self.host)
        return all(own.equal(other) for other in everyone)


def join_process_group(device_name: str) -> ProcessGroup:
    existing = distributed.is_available() and distributed.is_initialized()
    if (distributed.get_world_size() if existing else int(os.environ.get("WORLD_SIZE", 1))) == 1:
        return ProcessGroup(resolve_device(device_name))
    device, host = _own_device(device_name), None
    if existing:  # its backend may be nccl alone, and its timeout too short for mining
        host = distributed.new_group(backend="gloo", timeout=_TIMEOUT)
    else:
        distributed.init_process_group(
            "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo", timeout=_TIMEOUT
        )
        atexit.register(_leave_group)
    return ProcessGroup(device, distributed.get_rank(), distributed.get_world_size(), host)


def _own_device(name: str) -> torch.device:
    cards = torch.cuda.device_count()
    if cards and name.partition(":")[0] in ("auto", "cuda") and "LOCAL_RANK" in os.environ:
        if (card := int(os.environ["LOCAL_RANK"])) >= cards:
            raise InputError(
                f"LOCAL_RANK is {card}, and this machine has {cards} GPU(s). "
                f"Give torchrun --nproc-per-node={cards} or fewer, or train with --device cpu."
            )
        name = f"cuda:{card}"  # no fallback: all processes must use the same kind of device
    device = resolve_device(name)
    if device.type != "cuda":
        return torch.device("cpu")  # MPS has no collectives
    torch.cuda.set_device(torch.cuda.current_device() if device.index is None else device.index)
    return device


def _leave_group() -> None:
    """The group must outlive each run's DistributedDataParallel.

    Otherwise that frees it while holding the GIL, and waits for gloo's threads, which may wait for the GIL.
    """
    if distributed.is_initialized():
        distributed.destroy_process_group()
