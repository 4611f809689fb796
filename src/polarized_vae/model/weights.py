"""The weights that model folders and checkpoints hold."""

from collections.abc import Mapping

from torch import Tensor, nn


def stored_weights(module: nn.Module) -> dict[str, Tensor]:
    """The `state_dict` without frozen parameters, and with a shared tensor under its first name only."""
    first_names: dict[int, tuple[str, Tensor]] = {}
    for name, tensor in module.state_dict(keep_vars=True).items():
        if tensor.requires_grad or not isinstance(tensor, nn.Parameter):
            first_names.setdefault(id(tensor), (name, tensor))
    return {name: tensor.detach() for name, tensor in first_names.values()}


def load_weights(module: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """Raises `RuntimeError` unless `weights` has the names and shapes of `stored_weights(module)`."""
    if unmatched := weights.keys() ^ stored_weights(module).keys():
        raise RuntimeError(f"The weights do not match the model, at {min(unmatched)}.")
    module.load_state_dict(weights, strict=False)
