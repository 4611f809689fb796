import json
import os
import socket
import subprocess
import sys

import torch
from safetensors.torch import load_file

from polarized_vae.recipes import resolve_config
from polarized_vae.training.batches import Batches
from polarized_vae.training.dataset import prepare
from polarized_vae.training.loop import new_network
from polarized_vae.training.objective import Objective
from polarized_vae.training.step import Learner

WORKER = """
import sys
from safetensors.torch import save_file
import polarized_vae
from polarized_vae.criteria.tree import TreeShape
from polarized_vae.data import grammar_corpus
from polarized_vae.training.step import Learner

folder, rank = sys.argv[1:]
if rank != "0":
    TreeShape.search = None  # a second process that mined would fail here
backward = Learner.backward

def recording(self, batch, step):
    losses = backward(self, batch, step)
    gradients = {name: weight.grad.clone() for name, weight in self.network.named_parameters()}
    save_file(gradients, f"{folder}/gradients-{step}")
    return losses

Learner.backward = recording
corpus = grammar_corpus(small=True)
model = polarized_vae.train(
    corpus.train, dev=corpus.dev, recipe="demo", max_steps=2, device="cpu", out=f"{folder}/run",
    settings={"training.precision": "fp32"},
)
model.save_pretrained(f"{folder}/returned")
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def test_two_machines_average_their_gradients_and_only_the_first_mines_and_writes(small_grammar, tmp_path):
    meeting = {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": free_port(),
        "WORLD_SIZE": "2",
        "OMP_NUM_THREADS": "1",
    }
    homes, workers = [tmp_path / "0", tmp_path / "1"], []
    for home in homes:
        own = {"RANK": home.name, "PVAE_CACHE": str(home / "cache")}
        workers.append(
            subprocess.Popen([sys.executable, "-c", WORKER, home, home.name], env=os.environ | meeting | own)
        )
    try:
        assert [worker.wait(180) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()

    config = resolve_config("demo", settings={"training.precision": "fp32"})
    dataset = prepare(small_grammar.train, small_grammar.dev, [], config)
    learner, alone = Learner(Objective(new_network(dataset, config)), config.training), []
    for rank in range(2):
        learner.backward(Batches(dataset.train, config, rank, 2)[0], 0)
        alone.append({name: weight.grad for name, weight in learner.network.named_parameters()})
    assert not alone[0]["decoder.output.weight"].allclose(alone[1]["decoder.output.weight"], atol=1e-3)
    averaged = {name: (alone[0][name] + alone[1][name]) / 2 for name in alone[0]}
    for home in homes:
        torch.testing.assert_close(load_file(home / "gradients-0"), averaged)

    assert [(home / "run").exists() for home in homes] == [True, False]
    assert len({(home / "returned/model.safetensors").read_bytes() for home in homes}) == 1


def test_torchrun_trains_from_the_command_line(small_grammar, tmp_path):
    (tmp_path / "data.txt").write_text("\n".join(small_grammar.train.examples))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    meeting = ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    train = ["train", "data.txt", "--subspace", "words=overlap", "--max-steps=2", "--device=cpu", "--out=run"]
    result = subprocess.run(
        [*torchrun, *meeting, "-m", "polarized_vae", *train],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("Step 2 of 2") == 1
    assert json.loads((tmp_path / "run/metrics.jsonl").read_text())["epoch"] == 0.25  # 4 batches of 32
