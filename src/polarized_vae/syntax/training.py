"""Fitting a parser to a treebank."""

import copy
import logging
import random
import time
from collections.abc import Iterable, Sequence

import torch

from polarized_vae.support.arithmetic import training_arithmetic
from polarized_vae.support.errors import InputError
from polarized_vae.support.progress import console, progress
from polarized_vae.syntax.batching import equal_length_batches
from polarized_vae.syntax.features import Features
from polarized_vae.syntax.folder import FORMAT_VERSION, Description
from polarized_vae.syntax.loss import TreebankLoss
from polarized_vae.syntax.network import Sizes
from polarized_vae.syntax.parser import MAX_WORDS, Parser
from polarized_vae.syntax.recut import recut
from polarized_vae.syntax.scoring import score_trees
from polarized_vae.syntax.spans import Bracketing
from polarized_vae.syntax.tree import Tree

logger = logging.getLogger(__name__)

_WORDS_PER_BATCH = 512
_LEARNING_RATE = 4e-3
_WARM_UP = 0.02  # of the run; the rate then falls in a line to zero


@training_arithmetic()
def train_parser(
    trees: Iterable[Tree],
    dev: Iterable[Tree] | None = None,
    *,
    epochs: int = 20,
    max_minutes: float | None = None,
    seed: int = 0,
) -> Parser:
    """The parser of the epoch that is best on `dev`, or of the last one. Refuses an empty treebank.

    The schedule shrinks to fit `max_minutes`; without that, the same seed gives the same weights.
    """
    if epochs < 1 or (max_minutes is not None and not max_minutes > 0):
        raise InputError("There is nothing to train in no time. Set --epochs and --max-minutes above 0.")
    sentences = [Bracketing.from_tree(tree) for tree in _usable(trees, "training")]
    for sentence in sentences:
        sentence.phrases.setdefault((0, len(sentence.words)), ())  # the chart always brackets the whole
    dev_trees = [] if dev is None else _usable(dev, "dev")
    torch.default_generator.manual_seed(seed)
    shuffler = random.Random(seed)
    parser = _untrained(sentences)
    network, loss = parser.network, TreebankLoss(parser, sentences)
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    best_f1, best_weights = -1.0, network.state_dict()
    started, steps, done = time.monotonic(), 0, 0.0
    with progress("Training the parser", 1.0) as advance:
        for epoch in range(1, epochs + 1):
            batches = _shuffled_batches(sentences, shuffler)
            network.train()
            for batch in batches:
                optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(done / _WARM_UP + 0.01, 1 - done)
                optimizer.zero_grad()
                (loss(batch) / _WORDS_PER_BATCH).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                optimizer.step()
                steps += 1
                minutes = (time.monotonic() - started) / 60
                share = max(steps / (epochs * len(batches)), minutes / max_minutes if max_minutes else 0)
                advance(share - done)
                if (done := share) >= 1:
                    break
            network.eval()
            report = f"Epoch {epoch}, {minutes:.1f} minutes"
            if dev_trees:
                f1 = score_trees(dev_trees, parser.parse_words(tree.words() for tree in dev_trees)).f1
                report += f", dev F1 {f1:.2f}"
                if f1 >= best_f1:
                    best_f1, best_weights = f1, copy.deepcopy(network.state_dict())
            console.print(report)
            if done >= 1:
                break
    network.load_state_dict(best_weights)
    return parser


def _usable(trees: Iterable[Tree], role: str) -> list[Tree]:
    everything = [recut(tree) for tree in trees]
    if long := next((words for tree in everything if len(words := tree.words()) > MAX_WORDS), None):
        raise InputError(
            f"The {role} tree that begins '{' '.join(long[:8]):.60}' has {len(long):,} words, "
            f"and the parser takes at most {MAX_WORDS}. Split or delete it."
        )
    if not (usable := [tree for tree in everything if tree.words()]):
        raise InputError(f"No {role} tree has 1 to {MAX_WORDS} words. Give trees with their words in them.")
    if left_out := len(everything) - len(usable):
        logger.warning("Left out %d %s trees that have no words.", left_out, role)
    return usable


def _untrained(sentences: Sequence[Bracketing]) -> Parser:
    description = Description(
        format_version=FORMAT_VERSION,
        sizes=Sizes(),
        tags=sorted({tag for sentence in sentences for tag in sentence.tags}),
        chains=sorted({chain for sentence in sentences for chain in sentence.phrases.values()}),
        features=Features.fit(word for sentence in sentences for word in sentence.words).names,
    )
    return Parser(description, description.new_network())


def _shuffled_batches(sentences: Sequence[Bracketing], shuffler: random.Random) -> list[list[int]]:
    lengths = [(index, len(sentence.words)) for index, sentence in enumerate(sentences)]
    shuffler.shuffle(lengths)
    batches = list(equal_length_batches(lengths, lambda length: _WORDS_PER_BATCH // length))
    shuffler.shuffle(batches)
    return batches
