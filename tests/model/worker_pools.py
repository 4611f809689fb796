"""Uses a model, and then sends work to forked processes. A hang ends in a `TimeoutError`."""

import multiprocessing
import sys
from functools import partial

import numpy as np
import torch

from polarized_vae import PolarizedVAE
from polarized_vae.support.errors import ExampleError

TEXTS = [f"The boy pushed {count} girls." for count in range(2, 66)]
PASSIVE = "The parcel was weighed by a clerk."
_PATIENCE = 200  # seconds


def answers(own=None):
    own = own or model
    return own.encode(TEXTS), own.transfer(TEXTS[:2], syntax=PASSIVE)


if __name__ == "__main__":
    torch.set_num_threads(2)
    model = PolarizedVAE.from_pretrained(sys.argv[1], device="cpu")
    codes, outputs = answers()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for job in (answers, partial(answers, model)):  # inherited, and then pickled
            their_codes, their_outputs = pool.apply_async(job).get(_PATIENCE)
            assert their_outputs == outputs
            for name, own in codes.items():
                np.testing.assert_allclose(their_codes[name], own, atol=1e-3)
        try:
            pool.apply_async(model.encode, [["Fine.", None]]).get(_PATIENCE)
        except ExampleError as error:
            print(error.index, error)
