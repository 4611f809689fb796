"""The most memory that a command holds."""

import os
import resource
import subprocess
import sys
from collections.abc import Mapping, Sequence


def peak_gigabytes(command: Sequence[str], environment: Mapping[str, str] | None = None) -> float:
    """Measured from a small go-between, since a child's peak starts at the size of its parent."""
    measure = [sys.executable, "-m", "benchmarks.memory", *command]
    return float(subprocess.check_output(measure, env=os.environ | dict(environment or {})))


if __name__ == "__main__":
    subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
    unit = 1 if sys.platform == "darwin" else 1024
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e9)
