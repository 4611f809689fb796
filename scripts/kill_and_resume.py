"""Kills `pvae train` at 20 random moments, resumes it each time, and compares it with an unbroken run.

Usage: python scripts/kill_and_resume.py DATA [flags of pvae train, without --out]
"""

import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from safetensors.numpy import load_file

KILLS = 20


def command(out: Path) -> list[str]:
    return [sys.executable, "-m", "polarized_vae", "train", *sys.argv[1:], "--out", str(out), "--resume"]


def kill(out: Path, seconds: float, in_training: bool) -> str:
    """Counts the seconds from the start of training, or else of the process. Returns where it had resumed."""
    with subprocess.Popen(command(out), stderr=subprocess.PIPE, text=True) as process:
        begun = (line for line in process.stderr if line.startswith(("Resuming", "There is no checkpoint")))
        start = next(begun).strip() if in_training else "Starting up."
        time.sleep(seconds)
        process.kill()
    if process.returncode != -signal.SIGKILL:
        sys.exit("The run ended before it was killed. Give it more steps.")
    return start


def weights(out: Path) -> list[dict[str, bytes]]:
    files = (load_file(out / f"{name}.safetensors") for name in ("model", "checkpoint"))
    return [{name: array.tobytes() for name, array in file.items()} for file in files]


def main() -> None:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        whole, broken = Path(folder, "whole"), Path(folder, "broken")
        subprocess.run(command(whole), check=True)
        length = json.loads((whole / "metrics.jsonl").read_text().splitlines()[-1])["seconds"]
        for life in range(KILLS):
            seconds = chance.uniform(0, 2 * length / KILLS)
            print(f"{kill(broken, seconds, in_training=life % 5 != 4)} Killed after {seconds:.2f} s.")
        subprocess.run(command(broken), check=True)
        if weights(whole) != weights(broken):
            sys.exit("The weights differ.")
    print(
        f"After {KILLS} kills, the best model, the last weights and Adam's moments equal the unbroken run's."
    )


if __name__ == "__main__":
    main()
