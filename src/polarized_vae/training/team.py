"""The processes that train one model: this one alone, or all that `torchrun` started."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
from torch import distributed

from polarized_vae.devices import resolve_device
from polarized_vae.errors import InputError

# The others wait this long for the leader to parse and mine.
_PATIENCE = timedelta(hours=6)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def leader_says(self, answer: bool) -> bool:
        if self.size == 1:
            return answer
        flag = torch.tensor(int(answer))  # on the host, so that no GPU has to wait for it
        distributed.broadcast(flag, src=0)
        return bool(flag)

    def leader_first(self, work: Callable[[], Result]) -> Result:
        """The leader works; the others then find its results in the cache, if they share one."""
        if not self.leads:
            if self.leader_says(False):
                return work()
            raise InputError("The first process stopped. Its message gives the cause.")
        succeeded = False
        try:
            result, succeeded = work(), True
        finally:
            self.leader_says(succeeded)
        return result

    def all_agree(self, digest: str) -> bool:
        if self.size == 1:
            return True
        own = torch.tensor(list(digest.encode()))
        everyone = [torch.empty_like(own) for _ in range(self.size)]
        distributed.all_gather(everyone, own)
        return all(own.equal(other) for other in everyone)


@contextmanager
def join_team(device_name: str) -> Iterator[Team]:
    device = resolve_device(device_name)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Team(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    else:
        device = torch.device("cpu")  # MPS has no collectives
    joins = not distributed.is_initialized()
    if joins:
        distributed.init_process_group(
            "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE
        )
    try:
        yield Team(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        if joins:
            distributed.destroy_process_group()
