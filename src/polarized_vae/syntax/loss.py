"""The parser's training loss: a conditional random field over brackets, plus their labels and the tags."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from polarized_vae.syntax.chart import bracket_marginals, span_index
from polarized_vae.syntax.features import ABSENT, word_features
from polarized_vae.syntax.parser import Parser
from polarized_vae.syntax.spans import Bracketing

_RARITY = 0.7  # a word seen n times is hidden with chance 0.7 / (0.7 + n), to teach unknown words
_WORD_DROPOUT = 0.03  # and any word this often besides


class TreebankLoss:
    def __init__(self, parser: Parser, sentences: list[Bracketing]) -> None:
        self._network = parser.network
        tag_ids = {tag: index for index, tag in enumerate(parser.description.tags)}
        chain_ids = {chain: index for index, chain in enumerate(parser.description.chains)}
        counts = Counter(word_features(word)[0] for sentence in sentences for word in sentence.words)
        seen = torch.tensor([0] + [counts[name] for name in parser.features.names])
        self._hide_chance = _RARITY / (_RARITY + seen) + _WORD_DROPOUT  # [features]
        self._features = [parser.features.ids([sentence.words])[0] for sentence in sentences]
        self._tags = [[tag_ids[tag] for tag in sentence.tags] for sentence in sentences]
        self._brackets = [
            [(span_index(*span, len(each.words)), chain_ids[chain]) for span, chain in each.phrases.items()]
            for each in sentences
        ]

    def __call__(self, batch: list[int]) -> Tensor:
        """A scalar with the gradient of the summed negative log likelihood of sentences of one length."""
        features = torch.from_numpy(np.stack([self._features[index] for index in batch]))
        words = features[:, :, 0]  # a view: [batch, words]
        words[torch.rand(words.shape) < self._hide_chance[words]] = ABSENT
        tags = torch.tensor([self._tags[index] for index in batch])
        gold = [(row, *bracket) for row, index in enumerate(batch) for bracket in self._brackets[index]]
        rows, columns, chains = torch.from_numpy(np.array(gold)).T

        tag_logits, spans = self._network(features)
        scores = self._network.bracket(spans).squeeze(-1)  # [batch, spans]
        # The gradient of the log partition function is the marginals, so autograd need not see the chart.
        excess = torch.from_numpy(bracket_marginals(scores.detach().numpy(), words.shape[1]))
        excess[rows, columns] -= 1
        gold_spans = spans.flatten(0, 1).index_select(0, rows * spans.shape[1] + columns)
        return (
            (excess * scores).sum()
            + cross_entropy(self._network.chain(gold_spans), chains, reduction="sum")
            + cross_entropy(tag_logits.flatten(0, 1), tags.flatten(), reduction="sum")
        )
