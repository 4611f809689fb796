import os
import subprocess
import sys
from pathlib import Path

import pytest

from polarized_vae import InputError, PolarizedVAE


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
@pytest.mark.parametrize("name", ["english", "english-base"])
def test_a_model_that_has_been_used_works_in_a_pool(name):
    try:
        PolarizedVAE.from_pretrained(name, device="cpu")
    except InputError as error:
        pytest.skip(f"its backbone cannot be downloaded: {error}")
    threads = {"OMP_NUM_THREADS": "2", "NUMBA_NUM_THREADS": "2", "CUDA_VISIBLE_DEVICES": ""}
    script = Path(__file__).with_name("worker_pools.py")
    printed = subprocess.check_output([sys.executable, script, name], env=os.environ | threads, text=True)
    assert printed.startswith("1 Example 2 is None")
