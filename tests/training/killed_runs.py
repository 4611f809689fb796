"""Trains in forked processes, and kills them. Forking spares each the import of torch."""

import itertools
import json
import multiprocessing
import os
import random
import signal
import socket
import sys
from functools import partial
from pathlib import Path

from torch import distributed

from polarized_vae import train
from polarized_vae.training import loop
from polarized_vae.training.step import Learner

KILLS, STEPS_IN_A_LIFE = 20, 4
TEXTS = [f"item {n}" + " and more" * (n % 6) for n in range(60)]
SETTINGS = {
    "subspaces.*.encoder": {"embedding_size": 8, "hidden_size": 8},
    "decoder": {"embedding_size": 8, "hidden_size": 8, "max_words": 4},
    "training": {"batch_size": 8, "validate_every": 3, "learning_rate": 0.1, "final_learning_rate": 0.05},
}


def run(out, steps=KILLS * STEPS_IN_A_LIFE + 1):
    arguments = {"recipe": "paper", "subspaces": {"size": "length"}, "device": "cpu", "verbose": False}
    train(TEXTS, settings=SETTINGS, max_steps=steps, out=out, resume=True, **arguments)


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def doomed_run(out, life):
    """Dies at one of its operations on the folder or, in every other life, when a timer says."""
    chance, operations, steps, learn = (
        random.Random(life),
        itertools.count(),
        itertools.count(),
        Learner.learn,
    )
    last_operation = -1 if life % 2 else chance.randrange(6, 12 + 4 * life)

    def watch(event, arguments):
        if arguments and str(out) in str(arguments[0]) and next(operations) == last_operation:
            die()

    def learn_for_a_while(*arguments):
        step = next(steps)
        if step == 0 and life % 2:
            signal.setitimer(signal.ITIMER_PROF, chance.uniform(0.001, 0.06))
        if step == STEPS_IN_A_LIFE:  # so that no machine is fast enough to finish early
            die()
        return learn(*arguments)

    sys.addaudithook(watch)
    signal.signal(signal.SIGPROF, die)
    Learner.learn = learn_for_a_while
    loop.CHECKPOINT_SECONDS = 0 if life % 3 else 60
    run(out)


def member_of_two(out, rank, port, signalled):
    """The second process gets SIGTERM in its second step, if it is `signalled`."""
    learn = Learner.learn

    def learn_until_signalled(learner, batch, step, done):
        if signalled and (rank, step) == (1, 1):
            signal.raise_signal(signal.SIGTERM)
        return learn(learner, batch, step, done)

    Learner.learn = learn_until_signalled
    os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=str(port), WORLD_SIZE="2", RANK=str(rank))
    run(out, steps=4)
    assert distributed.is_initialized()  # freed any earlier, the group can hang its process


def two_processes(out, signalled=False):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    return statuses(*(partial(member_of_two, out, rank, port, signalled) for rank in range(2)))


def statuses(*jobs):
    """None for a process that hangs."""
    processes = [multiprocessing.get_context("fork").Process(target=job, daemon=True) for job in jobs]
    for process in processes:
        process.start()
    for process in processes:
        process.join(120)
    return [process.exitcode for process in processes]


if __name__ == "__main__":
    folder, lives = Path(sys.argv[1]), []
    run(folder / "whole")
    for life in range(KILLS):
        (status,) = statuses(partial(doomed_run, folder / "broken", life))
        lives.append({"status": status, "files": [path.name for path in (folder / "broken").iterdir()]})
    run(folder / "broken")
    groups = [
        two_processes(folder / "whole-team"),
        two_processes(folder / "broken-team", signalled=True),
        two_processes(folder / "broken-team"),
    ]
    print(json.dumps({"lives": lives, "teams": groups}))
