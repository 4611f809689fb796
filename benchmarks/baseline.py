"""The paper as anyone would first write it, over the same modules and first weights as the fast step."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from polarized_vae.config import Config
from polarized_vae.model.network import Network, Subspace
from polarized_vae.text.sequences import BOUNDARY, UNKNOWN
from polarized_vae.training.dataset import Split
from polarized_vae.training.objective import kl_share

IGNORED = -100


class PlainLearner:
    """Eager fp32, `nn.LSTM`, padded batches, the whole softmax, and every positive and negative encoded.

    With `pack`, the encoders skip padding by `pack_padded_sequence`, and so compute exactly what ours do.
    """

    def __init__(self, network: Network, train: Split, config: Config, pack: bool = False) -> None:
        self.network, self._train, self._config, self._pack = network, train, config, pack
        self._device = next(network.parameters()).device
        self._optimizer = torch.optim.Adam(network.parameters(), config.training.learning_rate)
        self._rng = np.random.default_rng(config.training.seed)

    def learn(self, anchors: np.ndarray, step: int) -> None:
        self.network.train()
        codes, loss = [], 0.0
        for name, subspace in self.network.by_name.items():
            mean, log_variance = self.encode(subspace, anchors)
            codes.append(mean + torch.randn_like(mean) * (0.5 * log_variance).exp())
            kl = 0.5 * (mean**2 + log_variance.exp() - 1 - log_variance).sum(1).mean()
            loss += kl_share(step, self._config.training.kl_anneal_steps) * subspace.config.kl_weight * kl
            loss += subspace.config.weight * self._proximity(name, anchors, mean)
        loss += self.reconstruction(torch.cat(codes, 1), anchors)
        self._optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), self._config.training.max_gradient_norm)
        self._optimizer.step()

    def encode(self, subspace: Subspace, examples: np.ndarray) -> tuple[Tensor, Tensor]:
        sentences = self._sentences(examples)
        lengths = [len(words) for words in sentences]
        inputs = subspace.encoder.embedding(pad_sequence(sentences).to(self._device))
        if self._pack:
            inputs = pack_padded_sequence(inputs, lengths, enforce_sorted=False)
        features = torch.cat(tuple(subspace.encoder.lstm(inputs)[1][0]), dim=1)
        return subspace.mean(features), subspace.log_variance(features)

    def reconstruction(self, codes: Tensor, anchors: np.ndarray) -> Tensor:
        decoder, boundary = self.network.decoder, torch.tensor([BOUNDARY])
        sentences = self._sentences(anchors)
        inputs = pad_sequence([torch.cat([boundary, words]) for words in sentences]).to(self._device)
        targets = pad_sequence([torch.cat([words, boundary]) for words in sentences], padding_value=IGNORED)
        inputs[1:][torch.rand(inputs[1:].shape) < decoder.word_dropout] = UNKNOWN
        joined = torch.cat([decoder.embedding(inputs), codes.expand(len(inputs), -1, -1)], dim=2)
        first = decoder.first_state(codes).tanh()[None]
        logits = decoder.output(decoder.dropout(decoder.lstm(joined, (first, torch.zeros_like(first)))[0]))
        return cross_entropy(logits.flatten(0, 1), targets.flatten().to(self._device), reduction="sum") / len(
            anchors
        )

    def _proximity(self, name: str, anchors: np.ndarray, means: Tensor) -> Tensor:
        """Only anchors that have a positive pay for encoding one, and its negatives."""
        subspace, relation = self.network.by_name[name], self._train.relations[name]
        positives = relation.positives.draw(anchors, self._rng)
        negatives = relation.draw_negatives(anchors, subspace.config.negatives, self._rng)
        whole = np.flatnonzero((positives >= 0) & (negatives >= 0).all(1))

        def distance(others: np.ndarray) -> Tensor:
            return 0.5 * (1 - cosine_similarity(means[whole], self.encode(subspace, others[whole])[0]))

        to_negatives = torch.stack([distance(column) for column in negatives.T]).mean(0)
        return (subspace.config.margin + distance(positives) - to_negatives).relu().mean()

    def _sentences(self, examples: np.ndarray) -> list[Tensor]:
        inputs = self._train.inputs
        spans = zip(inputs.starts[examples], inputs.lengths[examples], strict=True)
        return [torch.from_numpy(inputs.ids[start : start + length]) for start, length in spans]
