"""The training loop."""

import logging
import math
import time

import torch
from torch import Tensor

from polarized_vae.config import Config
from polarized_vae.errors import InputError
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.network import Network
from polarized_vae.progress import progress
from polarized_vae.training.batches import Batches
from polarized_vae.training.checkpoint import (
    RunState,
    checkpoint_bytes,
    lasting_settings,
    read_checkpoint,
    restore,
)
from polarized_vae.training.dataset import Dataset
from polarized_vae.training.monitor import Monitor
from polarized_vae.training.objective import Objective, kl_share
from polarized_vae.training.run_folder import RunFolder
from polarized_vae.training.step import Learner
from polarized_vae.training.team import Team
from polarized_vae.training.validation import dev_batches, validate

logger = logging.getLogger(__name__)


def new_network(dataset: Dataset, config: Config) -> Network:
    torch.manual_seed(config.training.seed)
    network = Network(config, dataset.vocabulary)
    network.decoder.adapt_to(dataset.train.inputs, config.training.softmax_words)
    return network


class Run:
    def __init__(
        self,
        objective: Objective,
        dataset: Dataset,
        config: Config,
        folder: RunFolder,
        team: Team,
        resume: bool,
    ) -> None:
        self._config, self._folder, self._team = config.training, folder, team
        network = objective.to(team.device).network
        self._batches = Batches(dataset.train, config, team.rank, team.size)
        self._dev_batches = dev_batches(dataset.dev, config)
        self._model = PolarizedVAE(config, dataset.vocabulary, network, dataset.bank)
        self._monitor = Monitor(self._model, dataset.dev)
        by_epochs = max(self._config.epochs * self._batches.per_epoch, self._config.min_steps)
        self._steps = self._config.max_steps or by_epochs
        self._learner = Learner(objective, config.training, self._steps, distributed=team.size > 1)
        self._seconds = 60 * (self._config.max_minutes or math.inf)

        self._state = RunState(lasting_settings(config, dataset.fingerprint(), team.size))
        if resume and folder.checkpoint.exists():
            self._state, tensors = read_checkpoint(folder.checkpoint, self._state.settings)
            restore(self._learner, tensors)
            logger.info("Resuming from step %s.", f"{self._state.step:,}")
        if not team.all_agree(f"{self._state.settings['the data']}{self._state.step:020}"):
            raise InputError(
                "The processes read different data or checkpoints. Give them all the same files."
            )

    def finish(self) -> None:
        """Trains until the steps or the minutes are spent. The folder then holds the best model on dev."""
        state, losses = self._state, []
        with progress("Training", total=1) as advance:
            advance(done := self._share_done())
            began, learning = time.perf_counter() - state.seconds, time.perf_counter()
            finished = self._team.leader_says(done >= 1)
            while not finished:
                losses.append(self._learner.learn(self._batches[state.step], state.step))
                state.step, state.seconds = state.step + 1, time.perf_counter() - began
                advance(self._share_done() - done)
                done = self._share_done()
                finished = self._team.leader_says(done >= 1)
                if finished or state.step % self._config.validate_every == 0:
                    if self._team.leads:
                        self._take_stock(torch.stack(losses), learning)
                    losses, learning = [], time.perf_counter()

    def _share_done(self) -> float:
        return max(self._state.step / self._steps, self._state.seconds / self._seconds)

    def _take_stock(self, losses: Tensor, since: float) -> None:
        state = self._state
        loss, reconstruction = losses.mean(0).tolist()
        speed = len(losses) * self._batches.anchors_per_step / (time.perf_counter() - since)
        dev = validate(self._learner.network, self._dev_batches)
        if not math.isfinite(dev["dev_loss"]):
            raise InputError(
                f"The loss is no longer a number at step {state.step}; what was saved before is kept. "
                "Lower training.learning_rate or the subspaces' weights."
            )
        best = dev["dev_loss"] < state.best_loss
        state.history.append(
            {
                "step": state.step,
                "epoch": state.step / self._batches.per_epoch,
                "seconds": state.seconds,
                "anchors_per_second": speed,
                "kl_share": kl_share(state.step, self._config.kl_anneal_steps),
                "train_loss": loss,
                "train_reconstruction": reconstruction,
                "best": best,
                **dev,
            }
        )
        if best:
            state.best_loss = dev["dev_loss"]
            self._model.save_pretrained(self._folder.path, overwrite=True)
        self._folder.record(checkpoint_bytes(self._learner, state), state.history)
        self._monitor.report(state.history[-1], self._steps)
