"""The attribute editor as a medium."""

from collections.abc import Mapping
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.config import Decoding
from polarized_vae.model.inference import joined
from polarized_vae.model.network import Network
from polarized_vae.text.editing.candidates import ranked_edits
from polarized_vae.text.editing.decoder import EditDecoder
from polarized_vae.text.editing.edits import Edits, MarkerEvidence
from polarized_vae.text.editing.masked_source import MaskedSource
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.verbatim import Verbatim
from polarized_vae.text.word_level import RankingJob, WordLevelMedium
from polarized_vae.text.writer import Draft, Speller, Writer


class EditWriter(Writer):
    def start(self, codes: Tensor, sources: Edits, ranked: bool) -> tuple[Any, list[Speller]]:
        masked, vocabulary = (
            MaskedSource.of(sources.sources, sources.hidden),
            cast(Verbatim, self._vocabulary),
        )
        state = self._decoder.start(codes, masked, sources.barred_ids())
        return state, [
            partial(vocabulary.spell, source=sources.sources.select(np.array([row])), places=own)
            for row, own in enumerate(masked.places)
        ]


class EditingMedium(WordLevelMedium):
    FILES, RANKS, WRITER = Verbatim.FILES, True, EditWriter
    REFITTED_WEIGHTS = ("stored_giveaways",)  # the attribute markers

    def decoder(self, latent_size: int) -> nn.Module:
        return EditDecoder(self.config, len(self.codec))

    def drafts(
        self,
        network: Network,
        codes: Mapping[str, Tensor],
        sources: Sequences | None,
        decoding: Decoding,
        generator: torch.Generator,
    ) -> list[Draft]:
        latent = joined(codes)
        sources = self.codec.encode([""] * len(latent)) if sources is None else sources
        edits = MarkerEvidence.of(latent, sources, network).likeliest()
        return self._writer(network, decoding).write(latent, edits, decoding, generator)

    def ranked_transfers(self, job: RankingJob) -> list[list[Candidate]]:
        return ranked_edits(job, self.codec)

    def adapt(self, network: Network, inputs: Sequences, values: Mapping[str, np.ndarray]) -> None:
        super().adapt(network, inputs, values)
        for name, markers in network.decoder.markers.items():
            markers.fit(inputs, values[name])
