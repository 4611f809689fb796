"""The paper's model as a medium."""

from typing import Any

import numpy as np
from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.model.inference import joined
from polarized_vae.text.decoding import WIDEST_BEAM
from polarized_vae.text.plain.decoder import LSTMDecoder
from polarized_vae.text.ranking import CandidatePool, plain_words, word_changes
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.word_level import RankingJob, WordLevelMedium
from polarized_vae.text.writer import Speller, Writer


class PlainWriter(Writer):
    def start(self, codes: Tensor, sources: Sequences | None, ranked: bool) -> tuple[Any, list[Speller]]:
        return self._decoder.start(codes), [self._vocabulary.decode] * len(codes)


class PlainMedium(WordLevelMedium):
    WRITER = PlainWriter

    def decoder(self, latent_size: int) -> nn.Module:
        return LSTMDecoder(self.config.decoder, latent_size, len(self.codec))

    def ranked_transfers(self, job: RankingJob) -> list[list[Candidate]]:
        """The likeliest outputs of one beam search."""
        beams = job.writer.alternatives(joined(job.codes), None, min(2 * job.count, WIDEST_BEAM))
        owners = np.repeat(np.arange(len(beams)), list(map(len, beams)))
        texts = [text for beam in beams for text, _ in beam]
        scores = {"log_probability": np.array([score for beam in beams for _, score in beam])}
        changes = [
            word_changes(plain_words(job.texts[owner]), plain_words(text))
            for owner, text in zip(owners.tolist(), texts, strict=True)
        ]
        return CandidatePool(len(beams), owners, texts, scores, changes).best(
            scores["log_probability"], job.count, job.allowed
        )
