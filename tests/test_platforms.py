"""Machines other than the one that runs the tests. Accelerators are stood in for: no test needs one."""

import errno
import os
import subprocess
import sys
from contextlib import nullcontext

import pytest
import torch
from torch import nn

from polarized_vae import InputError, PolarizedVAE, cli, train
from polarized_vae.support import devices
from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.devices import resolve_device
from polarized_vae.text.layers.recurrence import _fused
from polarized_vae.training.process_group import join_process_group
from polarized_vae.training.step import seed_noise

ROWS = [{"text": f"the {number} was {number % 2}", "kind": str(number % 2)} for number in range(40)]


@pytest.fixture
def pretend(monkeypatch):
    def machine(cards=0, mps=False, fault=None):
        def run(device):
            if fault and device.type != "cpu":
                raise RuntimeError(fault)

        monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setattr(devices, "_run_a_kernel", run)

    return machine


def test_a_card_that_cannot_run_gives_way_to_the_cpu_unless_it_was_asked_for(pretend, caplog):
    pretend(cards=1)
    assert resolve_device().type == "cuda"
    pretend(cards=1, fault="CUDA error: no kernel image is available\nFor debugging consider")
    assert resolve_device().type == "cpu"
    assert "(CUDA error: no kernel image is available). Update the driver" in caplog.text
    with pytest.raises(InputError, match=r"no kernel image.*--device cpu"):
        resolve_device("cuda")


def test_an_lstm_stays_off_mps_unless_asked(pretend, monkeypatch):
    pretend(mps=True)
    recurrent = nn.Sequential(nn.LSTM(1, 1))
    assert resolve_device("auto", nn.Linear(1, 1)).type == resolve_device("mps", recurrent).type == "mps"
    monkeypatch.setattr("polarized_vae.training.api.training_arithmetic", lambda _: nullcontext())
    trained = train(ROWS, recipe="paper", subspaces={"kind": "label:kind"}, max_steps=1, verbose=False)
    for model in (trained, PolarizedVAE.from_pretrained("english")):
        assert all(weight.is_cpu for weight in model._network.parameters())


def test_more_processes_than_cards_are_refused(pretend, monkeypatch):
    pretend(cards=2)
    monkeypatch.setenv("WORLD_SIZE", "4")
    monkeypatch.setenv("LOCAL_RANK", "2")
    with pytest.raises(InputError, match="--nproc-per-node=2"):
        join_process_group("auto")


def test_an_embedding_criterion_loads_on_the_device_of_the_run(pretend, monkeypatch, tmp_path):
    def load(_, device, **__):
        raise OSError(f"asked for {device}")

    pytest.importorskip("sentence_transformers")
    monkeypatch.setattr("sentence_transformers.SentenceTransformer", load)
    pretend(cards=1)
    with pytest.raises(InputError, match="asked for cpu"):
        train(
            ROWS, recipe="paper", subspaces={"meaning": f"embedding:{tmp_path}"}, device="cpu", verbose=False
        )


def test_training_leaves_the_random_state_of_every_card_as_it_was(monkeypatch):
    states, card = {0: "first", 1: "second"}, torch.device("cuda", 1)
    monkeypatch.setattr(torch.cuda, "device", lambda _: nullcontext())
    monkeypatch.setattr(torch.cuda, "manual_seed", lambda seed: states.update({1: seed}))
    monkeypatch.setattr(torch.cuda, "manual_seed_all", lambda seed: states.update({0: seed, 1: seed}))
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda device: states[device.index])
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda own, device: states.update({device.index: own}))
    train(ROWS, recipe="paper", subspaces={"kind": "label:kind"}, max_steps=1, device="cpu", verbose=False)
    with training_arithmetic(card):
        seed_noise(7, card)
        assert states[1] == 7
    assert states == {0: "first", 1: "second"}


TWO_THREADS = """
from concurrent.futures import ThreadPoolExecutor
from polarized_vae.config import EncoderConfig
from polarized_vae.text.encoder import LSTMEncoder
from polarized_vae.text.sequences import Sequences

encoder, batch = LSTMEncoder(EncoderConfig(), 9), Sequences.from_lists([[2, 3, 4] * 5] * 64)
with ThreadPoolExecutor(2) as pool:
    first, *others = pool.map(encoder, [batch] * 40)
assert all(map(first.equal, others))
"""


def test_two_threads_encode_under_numbas_workqueue():
    threading = {"NUMBA_THREADING_LAYER": "workqueue", "NUMBA_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", TWO_THREADS], env=os.environ | threading, check=True)


READ_ONLY = """
import importlib, pathlib
from numba.core.caching import _CacheLocator
import polarized_vae

def refuse(_):
    raise PermissionError

_CacheLocator.ensure_cache_path = refuse  # file modes would not stop root
package = pathlib.Path(polarized_vae.__file__).parent
for file in package.rglob("*.py"):
    if "njit" in file.read_text(encoding="utf-8"):
        importlib.import_module(".".join(file.relative_to(package.parent).with_suffix("").parts))

from polarized_vae.syntax.distance import tree_distance
from polarized_vae.syntax.tree import read_tree

assert tree_distance(read_tree("(S (NP (NN a)))"), read_tree("(S (VP (NN a)))")) == 1
"""


def test_kernels_compile_where_nothing_can_be_written():
    subprocess.run([sys.executable, "-c", READ_ONLY], check=True)


def test_the_fused_lstm_keeps_float32_under_autocast():
    lstm, inputs = nn.LSTM(4, 4), torch.randn(3, 4).bfloat16()
    with torch.autocast("cpu"):
        states = _fused(lstm, inputs, [2, 1])
    assert states.dtype == torch.float32
    assert states.equal(_fused(lstm, inputs, [2, 1]))


def test_the_callers_group_is_joined_and_cpu_tensors_go_over_gloo(monkeypatch):
    used = []
    for name, stand_in in {
        "is_initialized": lambda: True,
        "get_world_size": lambda: 2,
        "get_rank": lambda: 1,
        "new_group": lambda backend, timeout: backend,
        "all_reduce": lambda tensor, operation, group: used.append(group),
    }.items():
        monkeypatch.setattr(torch.distributed, name, stand_in)
    monkeypatch.delenv("WORLD_SIZE", raising=False)
    group = join_process_group("cpu")
    group.maximum(1.0)
    assert (group.rank, group.size, used) == (1, 2, ["gloo"])


def test_a_closed_pipe_on_windows_is_quiet(monkeypatch):
    def write(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch, open(os.devnull, "w") as output, pytest.raises(SystemExit) as stop:  # noqa: PTH123
        patch.setattr(cli, "_run", write)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", output)
        cli.main([])
    assert stop.value.code == 1
