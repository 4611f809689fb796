"""Gives `pvae` input far past its limits, and prints what each refusal costs. For Linux."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DEEP = 100_000
TREES = "--subspace content=overlap --subspace shape=tree --out run"
CASES = {
    "a 100 MB line, to train on": "train line.txt --out run",
    "a 100 MB line, to paraphrase": "paraphrase --input line.txt",
    "a tree 100,000 deep, in a treebank": "parse --train deep.trees --out parser",
    "a tree 100,000 deep, in a `tree` column": f"train deep.tsv {TREES}",
    "a tree 20,000 deep, which fits in a cell": f"train cell.tsv {TREES}",
    "a template 60,000 deep, as much as an argument holds": "paraphrase Hello --template " + "(S" * 60_000,
    "a billion units": "train texts.txt --config billion.yaml --out run",
    "YAML that unfolds to a billion values": "train texts.txt --config aliases.yaml --out run",
}


def write_files(folder: Path) -> None:
    with (folder / "line.txt").open("w") as file:
        file.writelines("word " * 20_000 for _ in range(1000))
    (folder / "deep.trees").write_text("(S\n" * DEEP + "a" + ")\n" * DEEP)
    rows = "".join(f"Dog {number} runs.\t(S (NN dog))\n" for number in range(40))
    for name, depth in (("deep.tsv", DEEP), ("cell.tsv", 20_000)):
        (folder / name).write_text(f"text\ttree\n{rows}Cats nap.\t{'(S ' * depth}a{')' * depth}\n")
    (folder / "texts.txt").write_text("".join(f"The dog {number} runs.\n" for number in range(40)))
    (folder / "billion.yaml").write_text("extends: paper\ndecoder: {hidden_size: 1000000000}\n")
    layers = ", ".join(f"&a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(9))
    (folder / "aliases.yaml").write_text(f"extends: paper\ntraining: {{epochs: [&a0 1, {layers}]}}\n")


def main() -> None:
    print("| input | status | seconds | CPU seconds | peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder))
        for name, arguments in CASES.items():
            began, command = time.perf_counter(), [sys.executable, "-m", "polarized_vae", *arguments.split()]
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(process.pid, 0)
            seconds, busy = time.perf_counter() - began, used.ru_utime + used.ru_stime
            cells = (f"{seconds:.1f}", f"{busy:.1f}", f"{used.ru_maxrss / 1024:.0f}")
            print(f"| {name} | {os.waitstatus_to_exitcode(status)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
