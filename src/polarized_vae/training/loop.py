"""The training loop."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from polarized_vae.config import Config
from polarized_vae.model import PolarizedVAE
from polarized_vae.model.media import medium_of, medium_type
from polarized_vae.model.network import Network
from polarized_vae.support.cache import fingerprint
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import progress
from polarized_vae.training.attributes import place_prototypes
from polarized_vae.training.batches import Batches
from polarized_vae.training.callbacks import Callbacks
from polarized_vae.training.checkpoint import checkpoint_bytes, load_checkpoint
from polarized_vae.training.dataset import Dataset
from polarized_vae.training.interruption import Interruption
from polarized_vae.training.monitor import Monitor
from polarized_vae.training.objective import Objective, kl_share
from polarized_vae.training.origin import Origin
from polarized_vae.training.process_group import ProcessGroup
from polarized_vae.training.run_folder import RunFolder
from polarized_vae.training.run_state import RunState
from polarized_vae.training.step import Learner
from polarized_vae.training.validation import dev_batches, validate

logger = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 60.0  # between validations
_MOST_TIME_SAVING = 0.05  # as a share of the run: a model that is slow to write is saved less often


def new_network(dataset: Dataset, config: Config) -> Network:
    torch.default_generator.manual_seed(config.training.seed)  # `torch.manual_seed` would seed every GPU too
    medium = medium_of(config, dataset.codec)
    network = medium.network()
    medium.adapt(network, dataset.train.inputs, dataset.values)
    return network


class Run:
    def __init__(
        self,
        objective: Objective,
        dataset: Dataset,
        config: Config,
        folder: RunFolder,
        group: ProcessGroup,
        resume: bool,
        callbacks: Callbacks | None = None,
    ) -> None:
        self._callbacks = callbacks or Callbacks()
        self._config, self._dataset, self._folder, self._group = config.training, dataset, folder, group
        network = objective.to(group.device).network
        self._batches = Batches(dataset.train, config, group.rank, group.size)
        self._dev_batches = dev_batches(dataset.dev, config)
        self._model = PolarizedVAE(config, dataset.codec, network, dataset.card)
        self._monitor = Monitor(self._model, dataset.dev)
        self._medium = medium_type(config)
        least = max(self._config.min_steps, self._medium.least_steps(network))
        self._steps = self._config.max_steps or max(self._config.epochs * self._batches.per_epoch, least)
        self._learner = Learner(objective, config.training, group)
        self._seconds = 60 * (self._config.max_minutes or math.inf)
        self._origin, self._state = Origin.of(config, dataset, group.size), RunState()
        if resume:
            self._resume()
        if not group.all_agree(fingerprint(dataset.fingerprint(), self._state.step)):
            raise InputError(
                "The processes read different data or checkpoints. Give them all the same files."
            )
        self._losses: list[Tensor] = []  # of the steps since the last save, still on the device
        self._saved_at, self._save_after = time.perf_counter(), CHECKPOINT_SECONDS

    @property
    def state(self) -> RunState:
        return self._state

    def finish(self) -> None:
        """Trains until steps, minutes or patience are spent. The folder then holds the best model on dev.

        On Ctrl-C or SIGTERM it saves, and raises `KeyboardInterrupt` or `SystemExit`.
        """
        with Interruption() as interruption, progress("Training", total=1) as advance:
            self._train(interruption, advance)
            (signal,) = self._group.maximum(interruption.number)
        if signal:
            if self._group.is_leader and self._state.step:
                logger.warning(
                    "Stopped at step %s, which is saved in %s. To go on, use --out %s --resume, and no "
                    "--overwrite.",
                    *(f"{self._state.step:,}", self._folder.path, self._folder.home),
                )
            interruption.obey(int(signal))
        if self._callbacks.asked_to_stop:
            logger.info("Stopped at step %s, as a callback asked.", f"{self._state.step:,}")
        elif self._state.out_of_patience(self._config):
            logger.info(
                "Stopped at step %s: dev has not improved since step %s, and training.patience is %d.",
                *(f"{self._state.step:,}", f"{self._state.best_step:,}", self._config.patience),
            )

    def _train(self, interruption: Interruption, advance: Callable[[float], None]) -> None:
        state, group = self._state, self._group
        self._saved_at = time.perf_counter()
        began, signal = self._saved_at - state.seconds, 0.0
        (done,) = group.maximum(self._share_done())
        advance(done)
        while done < 1 and not signal:
            self._medium.keep_pace(self._learner.network, done)
            self._losses.append(self._learner.learn(self._batches[state.step], state.step, done))
            now, before = time.perf_counter(), done
            state.step, state.seconds = state.step + 1, now - began
            # Clocks and signals differ among processes, and all must take the same steps at the same rate.
            done, signal, due = group.maximum(
                self._share_done(), interruption.number, now - self._saved_at >= self._save_after
            )
            advance(done - before)
            validating = done >= 1 or state.step % self._config.validate_every == 0
            if validating or signal or due:
                group.run_on_leader(partial(self._validate_and_save, validating))
                self._losses, self._saved_at = [], time.perf_counter()
                if not validating:
                    self._save_after = max(CHECKPOINT_SECONDS, (self._saved_at - now) / _MOST_TIME_SAVING)
                (done,) = group.maximum(self._share_done())

    def _share_done(self) -> float:
        """By the steps or by the clock, whichever is ahead."""
        if self._state.out_of_patience(self._config) or self._callbacks.asked_to_stop:
            return 1.0
        return max(self._state.step / self._steps, self._state.seconds / self._seconds)

    def _validate_and_save(self, validating: bool) -> None:
        state = self._state
        state.add_up(torch.stack(self._losses).tolist(), time.perf_counter() - self._saved_at)
        self._require(math.isfinite(state.sums["train_loss"]) and self._learner.is_finite())
        if validating or state.at_its_best:
            place_prototypes(self._learner.network, self._dataset)
        if validating:
            scores = validate(self._learner.network, self._dev_batches)
            self._require(math.isfinite(scores["dev_loss"]))
            schedule = {
                "epoch": state.step / self._batches.per_epoch,
                "kl_share": kl_share(state.step, self._config.kl_anneal_steps),
            }
            state.note_validation(schedule | scores, self._batches.anchors_per_step)
        self._folder.record_checkpoint(checkpoint_bytes(self._learner, state, self._origin))
        self._publish()
        if validating:
            self._monitor.report(state.history[-1], self._steps)
            self._callbacks(state.history[-1], self._model)

    def _publish(self) -> None:
        """Updates the folder's model and metrics to match its checkpoint."""
        if self._state.at_its_best:
            self._folder.record_model(self._model)
        self._folder.record_metrics(self._state.history)

    def _require(self, finite: bool) -> None:
        if not finite:
            raise InputError(
                f"The loss is no longer a number by step {self._state.step:,}; what was saved is kept. "
                "Start again with a lower training.learning_rate, or lower weights for the subspaces."
            )

    def _resume(self) -> None:
        if not self._folder.checkpoint.exists():
            logger.info("There is no checkpoint yet, so the run starts from its beginning.")
            return
        self._state = load_checkpoint(self._folder.checkpoint, self._learner, self._origin)
        logger.info("Resuming from step %s.", f"{self._state.step:,}")
        if self._group.is_leader:
            if not self._state.at_its_best and not self._folder.has_model:
                logger.warning("The best model so far is gone from the folder, so a later one replaces it.")
                self._state.best_step = self._state.best_loss = None
            self._publish()
