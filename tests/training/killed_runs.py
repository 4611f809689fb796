"""Trains in forked processes, and sends each `kill -9` at a random moment. Forking spares importing torch."""

import itertools
import json
import multiprocessing
import os
import random
import signal
import sys
from pathlib import Path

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


def run(out):
    steps = KILLS * STEPS_IN_A_LIFE + 1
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

    signal.alarm(120)  # a child that hangs ends by another signal, which fails the test
    sys.addaudithook(watch)
    signal.signal(signal.SIGPROF, die)
    Learner.learn = learn_for_a_while
    loop.CHECKPOINT_SECONDS = 0 if life % 3 else 60
    run(out)


if __name__ == "__main__":
    whole, broken = (Path(sys.argv[1]) / name for name in ("whole", "broken"))
    run(whole)
    lives = []
    for life in range(KILLS):
        process = multiprocessing.get_context("fork").Process(target=doomed_run, args=(broken, life))
        process.start()
        process.join()
        lives.append({"status": process.exitcode, "files": sorted(os.listdir(broken))})  # noqa: PTH208
    run(broken)
    print(json.dumps(lives))
