"""DSS-VAE (Bao et al. 2019), the paper's rival. It shares our sentence decoder, batches and loop."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from experiments.paper.gru import last_states
from polarized_vae.config import Config, DecoderConfig, MiningConfig, SubspaceConfig
from polarized_vae.criteria.tree import TreeShape
from polarized_vae.model.network import FIRST_LOG_VARIANCE
from polarized_vae.proximity import Gaussian, proximity_named
from polarized_vae.support.devices import on
from polarized_vae.text.layers.basic import word_embedding
from polarized_vae.text.plain.decoder import LSTMDecoder
from polarized_vae.text.sequences import BOUNDARY, Layout, Sequences
from polarized_vae.training.batches import Batch
from polarized_vae.training.dataset import Dataset

EMBEDDING_SIZE, ENCODER_SIZE = 100, 300  # the encoder's two directions together
BAG_WEIGHT, TREE_WEIGHT, ADVERSARY_WEIGHT = 5.0, 1.0, 0.5

# A phrase's opening bracket, a whole preterminal (which gives its tag), or a closing bracket.
_SYMBOL = re.compile(r"\((\S+) [^\s()]+\)|(\(\S+|\))")


def linearise(brackets: Sequence[str]) -> Sequences:
    """Trees without their words, as ids that leave room for the decoder's special ones."""
    ids: dict[tuple[str, str], int] = {}
    return Sequences.from_lists(
        [ids.setdefault(symbol, len(ids) + BOUNDARY + 1) for symbol in _SYMBOL.findall(tree)]
        for tree in brackets
    )


class SharedEncoder(nn.Module):
    """Two layers of bidirectional GRU, whose last state is split between the two latents."""

    def __init__(self, vocabulary_size: int, subspaces: dict[str, SubspaceConfig]) -> None:
        super().__init__()
        self.embedding = word_embedding(vocabulary_size, EMBEDDING_SIZE)
        self.gru = nn.GRU(EMBEDDING_SIZE, ENCODER_SIZE // 2, num_layers=2, bidirectional=True)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(ENCODER_SIZE // 2, 2 * s.size) for name, s in subspaces.items()}
        )

    def forward(self, sentences: Sequences) -> dict[str, Gaussian]:
        device, layout = self.embedding.weight.device, Layout(sentences.lengths)
        words = self.embedding(on(device, sentences.ids[sentences.starts[layout.sentence] + layout.step]))
        # Interleaved, so that each latent gets half of each direction.
        features = last_states(self.gru, words, layout).permute(1, 2, 0).flatten(1)
        posteriors = {}
        for (name, head), half in zip(self.heads.items(), features.chunk(2, dim=1), strict=True):
            mean, log_variance = head(half).float().chunk(2, dim=1)
            posteriors[name] = Gaussian(mean, log_variance + FIRST_LOG_VARIANCE)
        return posteriors


@dataclass
class Latent:
    """One latent of the shared encoder, standing in for a subspace in validation and inference."""

    name: str
    config: SubspaceConfig
    encoder: SharedEncoder
    proximity = staticmethod(proximity_named("cosine"))

    def __call__(self, sentences: Sequences) -> Gaussian:
        return self.encoder(sentences)[self.name]


class BagOfWords(nn.Linear):
    def forward(self, codes: Tensor, sentences: Sequences, rng: np.random.Generator) -> Tensor:
        """Cross-entropy to each sentence's distribution of words, averaged over sentences."""
        layout = Layout(sentences.lengths)
        words = sentences.ids[sentences.starts[layout.sentence] + layout.step]
        shares = (1 / sentences.lengths[layout.sentence]).astype(np.float32)
        log_chances = super().forward(codes).float().log_softmax(1)
        picked = log_chances[on(codes.device, layout.sentence), on(codes.device, words)]
        return -(picked * on(codes.device, shares)).sum() / len(sentences)


class DssNetwork(nn.Module):
    def __init__(self, dataset: Dataset, trees: Sequences, config: Config) -> None:
        super().__init__()
        torch.manual_seed(config.training.seed)
        words = len(dataset.codec)
        semantics, syntax = (config.subspaces[name].size for name in ("semantics", "syntax"))

        def sentence_decoder(size: int) -> LSTMDecoder:
            decoder = LSTMDecoder(config.decoder, size, words)
            decoder.adapt_to(dataset.train.inputs, config.training.softmax_words)
            return decoder

        def tree_decoder(size: int) -> LSTMDecoder:
            return LSTMDecoder(DecoderConfig(dropout=0), size, int(trees.ids.max()) + 1)

        self.encoder = SharedEncoder(words, config.subspaces)
        self.by_name = {
            name: Latent(name, subspace, self.encoder) for name, subspace in config.subspaces.items()
        }
        self.decoder = sentence_decoder(semantics + syntax)
        self.bag, self.tree = BagOfWords(semantics, words), tree_decoder(syntax)
        self.adversaries = nn.ModuleDict(
            {
                "tree_from_semantics": tree_decoder(semantics),
                "bag_from_syntax": BagOfWords(syntax, words),
                "sentence_from_semantics": sentence_decoder(semantics),
                "sentence_from_syntax": sentence_decoder(syntax),
            }
        )


def opposed(code: Tensor) -> Tensor:
    """The same values, with the gradient reversed: an adversary lowers its loss as the encoder raises it."""
    return code.detach() - ADVERSARY_WEIGHT * (code - code.detach())


class DssObjective(nn.Module):
    def __init__(self, network: DssNetwork, trees: Sequences) -> None:
        super().__init__()
        self.network, self._trees = network, trees

    def forward(self, batch: Batch, kl_share: float) -> tuple[Tensor, Tensor]:
        terms = self.terms(batch, kl_share)
        return sum(terms.values()), terms["sentence"].detach()

    def terms(self, batch: Batch, kl_share: float) -> dict[str, Tensor]:
        network, rng = self.network, np.random.default_rng(batch.seed)
        sentences, trees = batch.anchors, self._trees.select(batch.examples)
        posteriors = network.encoder(sentences)
        codes = {name: posterior.sample() for name, posterior in posteriors.items()}
        kl = sum(
            network.by_name[name].config.kl_weight * p.kl_to_prior().mean() for name, p in posteriors.items()
        )
        terms = {
            "sentence": network.decoder(torch.cat(list(codes.values()), 1), sentences, rng),
            "kl": kl_share * kl,
            "bag": BAG_WEIGHT * network.bag(codes["semantics"], sentences, rng),
            "tree": TREE_WEIGHT * network.tree(codes["syntax"], trees, rng),
        }
        for name, adversary in network.adversaries.items():
            target, latent = name.split("_from_")
            terms[name] = adversary(opposed(codes[latent]), trees if target == "tree" else sentences, rng)
        return terms


def dss_objective(dataset: Dataset, config: Config) -> DssObjective:
    trees = linearise(TreeShape(dataset.train.corpus, MiningConfig(), None).brackets)
    return DssObjective(DssNetwork(dataset, trees, config), trees)
