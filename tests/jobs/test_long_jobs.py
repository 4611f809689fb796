import io
import subprocess
import sys
import tracemalloc
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

from polarized_vae.cli import streams
from polarized_vae.jobs.journal import Destination
from polarized_vae.jobs.paraphrasing import Augmenting
from polarized_vae.jobs.records import Records
from polarized_vae.jobs.rewriting import Rewriting
from polarized_vae.support import progress

TEXTS = [f"This is the sentence {number}." for number in range(12)]  # two to a small chunk


@pytest.fixture(autouse=True)
def sentences(pvae):
    Path("in.txt").write_text("\n".join(TEXTS) + "\n")


def interrupted(pvae, rewriter, command, at=7):
    usual = rewriter.rewrites

    def until_ctrl_c(text):
        if text == TEXTS[at]:
            raise KeyboardInterrupt
        return usual(text)

    rewriter.rewrites = until_ctrl_c
    result = pvae(command)
    rewriter.rewrites, rewriter.seen = usual, []
    return result


@pytest.mark.parametrize(
    ("command", "out"),
    [("augment", "o.csv"), ("augment", "o.parquet"), ("paraphrase --input", "o.jsonl"), ("rewrite", "o.txt")],
)
def test_ctrl_c_keeps_what_is_finished_and_resume_does_only_the_rest(
    pvae, rewriter, small_chunks, command, out
):
    pvae(f"{command} in.txt --out whole/{out}")
    result = interrupted(pvae, rewriter, f"{command} in.txt --out {out}")
    assert (result.status, "--resume" in result.err) == (130, True)
    kept = pd.read_parquet(out).to_csv() if "parquet" in out else Path(out).read_text()
    assert (TEXTS[5] in kept, TEXTS[6] in kept) == (True, False)
    assert "is unfinished" in pvae(f"{command} in.txt --out {out}").err
    assert pvae(f"{command} in.txt --out {out} --resume").status == 0
    assert rewriter.seen == TEXTS[6:]
    assert Path(out).read_bytes() == Path("whole", out).read_bytes()
    assert list(Path().glob("o.*")) == [Path(out)]
    assert "no unfinished job" in pvae(f"{command} in.txt --out {out} --resume").err


def test_resume_survives_files_that_are_cut_anywhere(pvae, rewriter, small_chunks):
    pvae("augment in.txt --out whole.csv")
    interrupted(pvae, rewriter, "augment in.txt --out o.csv")
    journal, rows = Path("o.csv.resume").read_bytes(), Path("o.csv").read_bytes()
    for size in [*range(0, len(journal), 211), len(journal) - 1]:
        Path("o.csv.resume").write_bytes(journal[:size])
        Path("o.csv").write_bytes(rows[: len(journal) - size])
        assert pvae("augment in.txt --out o.csv --resume").status == 0
        assert Path("o.csv").read_bytes() == Path("whole.csv").read_bytes()


KILLED = """
import os, sys
from polarized_vae.cli import main
from polarized_vae.jobs.table_job import TableJob
from polarized_vae.jobs.duplicates import FindingDuplicates as Job
TableJob.CHARACTERS, answer = 40, Job.answer
Job.answer = lambda job, texts: os._exit(9) if "7" in texts[-1] else answer(job, texts)
main(sys.argv[1:])
"""


def test_a_killed_job_has_written_its_rows_and_resumes(pvae, quick_folder, small_chunks):
    command = "duplicates in.txt --subspace syntax --threshold 0.09 --out"
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, *command.split(), "o.csv", "--model", quick_folder]
    )
    assert (killed.returncode, len(pd.read_csv("o.csv"))) == (9, 6)
    assert pvae(f"{command} o.csv --resume").status == pvae(f"{command} whole.csv").status == 0
    assert Path("o.csv").read_bytes() == Path("whole.csv").read_bytes()


def test_resume_refuses_other_settings_or_weights(pvae, rewriter, small_chunks, train_small):
    interrupted(pvae, rewriter, "augment in.txt --out o.csv")
    before = Path("o.csv").read_bytes(), Path("o.csv.resume").read_bytes()
    train_small(out=Path("other"), seed=1)
    for flags, name in {"-n 2": "count", "--keep is": "keep", "--model other": "model"}.items():
        assert f"another {name}" in pvae(f"augment in.txt --out o.csv --resume {flags}").err
    assert (Path("o.csv").read_bytes(), Path("o.csv.resume").read_bytes()) == before
    assert pvae("augment in.txt --out o.csv -n 2 --overwrite").status == 0


def test_a_changed_input_gets_no_stale_answers(pvae, rewriter, small_chunks):
    interrupted(pvae, rewriter, "augment in.txt --out o.csv")
    Path("in.txt").write_text(Path("in.txt").read_text().replace("sentence 2", "other one"))
    assert "has changed" in pvae("augment in.txt --out o.csv --resume").err
    assert len(rewriter.seen) == 10
    assert "sentence 2" not in Path("o.csv").read_text()


def test_two_jobs_do_not_write_one_file(pvae, rewriter):
    with FileLock("o.csv.resume.lock"):
        assert "Another job" in pvae("augment in.txt --out o.csv --resume").err


def test_printed_lines_are_flushed_before_the_next_chunk(pvae, rewriter, monkeypatch):
    monkeypatch.setattr(streams, "QUICK_CHARACTERS", 40)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO()))
    rewriter.rewrites = lambda _: [str(pipe.getvalue().count(b"\n"))]
    pvae("paraphrase --input in.txt")
    assert pipe.getvalue().split() == [b"%d" % (number // 2 * 2) for number in range(12)]


@pytest.mark.parametrize("command", ["paraphrase --input in.txt", "augment in.txt --out o.csv"])
def test_a_log_gets_the_progress_and_the_time_left(pvae, rewriter, small_chunks, monkeypatch, command):
    monkeypatch.setattr(streams, "QUICK_CHARACTERS", 40)
    clock = type("Clock", (), {"monotonic": lambda: 10 * len(rewriter.seen)})
    monkeypatch.setattr(progress, "time", clock)
    assert ": 4 of 12, 0:01:20 left." in pvae(command).err


def test_memory_does_not_grow_with_the_table(model, rewriter):
    numbers, peaks = count(), []
    rewriter.rewrites = lambda _: rewriter.seen.clear() or [f"It is {next(numbers)}."]
    for size in (2500, 10_000):
        Path("in.csv").write_text(
            "text,note\n" + "".join(f"Row {n} is here.,{'x' * 99}\n" for n in range(size))
        )
        tracemalloc.start()
        Augmenting(model, Records(Path("in.csv")), Rewriting(), 1).run(Destination(Path(f"{size}.csv")))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
