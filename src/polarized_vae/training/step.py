"""One update of the weights."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from polarized_vae.config import TrainingConfig
from polarized_vae.support.devices import has_bf16
from polarized_vae.text.layers.int8_products import int8_products
from polarized_vae.text.layers.products import bf16_products
from polarized_vae.training.batches import Batch
from polarized_vae.training.objective import Objective, kl_share
from polarized_vae.training.process_group import ProcessGroup


class Learner:
    """No step reads a value back from the device, so the host prepares the next batch meanwhile."""

    def __init__(
        self, objective: Objective, config: TrainingConfig, group: ProcessGroup | None = None
    ) -> None:
        self.objective, self.network, self._config = objective, objective.network, config
        self._parameters = [parameter for parameter in objective.parameters() if parameter.requires_grad]
        self._device = self._parameters[0].device
        self.bf16 = has_bf16(self._device) if config.precision == "auto" else config.precision == "bf16"
        self._objective: nn.Module = objective
        if group and group.size > 1:
            self._objective = DistributedDataParallel(
                self._objective,
                process_group=group.host if self._device.type == "cpu" else None,
                gradient_as_bucket_view=True,
            )
        self.optimizer = torch.optim.Adam(self._parameters, config.learning_rate, fused=True)

    def backward(self, batch: Batch, step: int) -> Tensor:
        """Sets the gradients, averaged over processes. Returns [loss, reconstruction]."""
        seed_noise(batch.seed, self._device)
        self._objective.train()
        self.optimizer.zero_grad()
        on_cpu = self._device.type == "cpu"
        int8 = on_cpu and not self.bf16 and self._config.precision == "auto"
        with bf16_products(self.bf16 and on_cpu), int8_products(int8):
            with torch.autocast(self._device.type, torch.bfloat16, enabled=self.bf16 and not on_cpu):
                loss, reconstruction = self._objective(batch, kl_share(step, self._config.kl_anneal_steps))
            loss.backward()
        return torch.stack([loss.detach(), reconstruction])

    def learn(self, batch: Batch, step: int, done: float = 0.0) -> Tensor:
        """`done` is the share of the run that is over, which sets the learning rate."""
        losses = self.backward(batch, step)
        nn.utils.clip_grad_norm_(
            self._parameters, self._config.max_gradient_norm, foreach=self._device.type != "mps"
        )
        self.optimizer.param_groups[0]["lr"] = learning_rate(self._config, done)
        self.optimizer.step()
        return losses

    def is_finite(self) -> bool:
        return all(bool(parameter.isfinite().all()) for parameter in self._parameters)


def learning_rate(config: TrainingConfig, done: float) -> float:
    """Level for the first third of training, and then falling in a line to the final rate."""
    if config.final_learning_rate is None:
        return config.learning_rate
    return float(np.interp(done, [1 / 3, 1], [config.learning_rate, config.final_learning_rate]))


def seed_noise(seed: int, device: torch.device) -> None:
    # torch.manual_seed takes a stack trace for each kind of accelerator, which is too slow for every step.
    if device.type == "cpu":
        torch.default_generator.manual_seed(seed)
    elif device.type == "cuda":
        with torch.cuda.device(device):
            torch.cuda.manual_seed(seed)
    else:
        torch.get_device_module(device).manual_seed(seed)
