"""The method as parts, for your own PyTorch model: the loss, its proximity functions, mining and batches."""

from polarized_vae.criteria import Relation
from polarized_vae.nn.functions import cosine, hellinger, js, kl, mean_hellinger, mmd
from polarized_vae.nn.mining import mine
from polarized_vae.nn.sampler import ProximityBatchSampler
from polarized_vae.proximity import Gaussian
from polarized_vae.proximity.loss import ProximityLoss

__all__ = [
    "Gaussian",
    "ProximityBatchSampler",
    "ProximityLoss",
    "Relation",
    "cosine",
    "hellinger",
    "js",
    "kl",
    "mean_hellinger",
    "mine",
    "mmd",
]
