"""A penalty on what one subspace's code says about another's."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

_FEWEST = 4  # examples for which the estimate is defined


def dependence(codes: Tensor, others: Tensor) -> Tensor:
    """The unbiased distance covariance (Székely and Rizzo 2014) of `codes` [n, d] and `others` [n, e].

    It is 0 on average if they are independent. `others` count by direction, and get no gradient.
    """
    if (count := len(codes)) < _FEWEST:
        return codes.new_zeros(())
    own, theirs = _distances(codes), _distances(normalize(others.detach()))
    rows = theirs.sum(1, keepdim=True) / (count - 2)
    centred = (theirs - rows - rows.T + rows.sum() / (count - 1)).fill_diagonal_(0)
    return (own * centred).sum() / (count * (count - 3))


def _distances(points: Tensor) -> Tensor:
    with torch.autocast(points.device.type, enabled=False):
        return torch.cdist(points.float(), points.float())
