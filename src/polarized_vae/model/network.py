"""Figure 1 of the paper: an encoder for each subspace, and one decoder for their joined codes."""

from typing import cast

from torch import nn

from polarized_vae.config import Config, SubspaceConfig
from polarized_vae.proximity import Gaussian, proximity_named
from polarized_vae.text.copy_decoder import CopyDecoder
from polarized_vae.text.decoder import LSTMDecoder
from polarized_vae.text.encoder import ENCODERS, Encoder
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary

# Narrow posteriors at first let the decoder see the code before it learns to do without.
FIRST_LOG_VARIANCE = -4.0
LOG_VARIANCE_LIMIT = 16.0


class Subspace(nn.Module):
    def __init__(self, config: SubspaceConfig, encoder: Encoder) -> None:
        super().__init__()
        self.config, self.encoder = config, encoder
        self.proximity = proximity_named(config.proximity)
        self.mean = nn.Linear(encoder.output_size, config.size)
        self.log_variance = nn.Linear(encoder.output_size, config.size)
        nn.init.constant_(self.log_variance.bias, FIRST_LOG_VARIANCE)

    def forward(self, inputs: Sequences) -> Gaussian:
        features = self.encoder(inputs)
        log_variance = self.log_variance(features).float().clamp(-LOG_VARIANCE_LIMIT, LOG_VARIANCE_LIMIT)
        return Gaussian(self.mean(features).float(), log_variance)


class Network(nn.Module):
    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__()
        vocabulary_size = len(vocabulary)
        self.by_name = {
            name: Subspace(subspace, ENCODERS[subspace.encoder.kind](subspace.encoder, vocabulary_size))
            for name, subspace in config.subspaces.items()
        }
        # A list, since a ModuleDict refuses names such as "type" that a user may well choose.
        self.subspaces = nn.ModuleList(self.by_name.values())
        latent_size = sum(subspace.size for subspace in config.subspaces.values())
        self.decoder: LSTMDecoder | CopyDecoder
        if config.copied and (memory := config.subspaces[config.copied].memory):
            self.decoder = CopyDecoder(config.decoder, memory, latent_size, cast(Lexicon, vocabulary))
        else:
            self.decoder = LSTMDecoder(config.decoder, latent_size, vocabulary_size)
