"""The copying model as a medium."""

import logging
from functools import partial
from typing import Any, cast

from torch import Tensor, nn

from polarized_vae.candidate import Candidate
from polarized_vae.config import Config
from polarized_vae.data import Corpus
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request
from polarized_vae.model.sampling import AnchorSampler
from polarized_vae.support.typography import visible
from polarized_vae.text.copying.balancing import BalancedSampler
from polarized_vae.text.copying.bank import Bank, LexiconWithBank
from polarized_vae.text.copying.decoder import CopyDecoder
from polarized_vae.text.copying.rewriter import Rewriter
from polarized_vae.text.copying.spelling import spell
from polarized_vae.text.lexicon import Lexicon
from polarized_vae.text.sequences import Sequences
from polarized_vae.text.vocabulary import Vocabulary
from polarized_vae.text.word_level import RankingJob, WordLevelMedium
from polarized_vae.text.writer import Speller, Writer

logger = logging.getLogger(__name__)

# What a content word costs, in nats, when it is not in the source: meaning counts for more than structure.
# Ranking weighs added words itself, and a high cost makes a beam fill the gaps with articles instead.
_INVENTION_COST, _RANKED_INVENTION_COST = 4.0, 2.0


class CopyWriter(Writer):
    def start(self, codes: Tensor, sources: Sequences | None, ranked: bool) -> tuple[Any, list[Speller]]:
        lexicon = self._decoder.lexicon
        sources = lexicon.blanks(len(codes)) if sources is None else sources
        memory = self._decoder.remember(sources)
        state = self._decoder.start(codes, memory, _RANKED_INVENTION_COST if ranked else _INVENTION_COST)
        return state, [partial(spell, lexicon=lexicon, sources=sources, places=own) for own in memory.places]


class CopyingMedium(WordLevelMedium):
    FILES, RANKS, WRITER = LexiconWithBank.FILES, True, CopyWriter
    GROWING_WEIGHTS = (*WordLevelMedium.GROWING_WEIGHTS, "decoder.content_words")

    @classmethod
    def vocabulary_type(cls, config: Config) -> type[Vocabulary]:
        return LexiconWithBank if config.bank_subspace else Lexicon

    def decoder(self, latent_size: int) -> nn.Module:
        memory = next(subspace.memory for subspace in self.config.subspaces.values() if subspace.memory)
        return CopyDecoder(self.config.decoder, memory, latent_size, cast(Lexicon, self.codec))

    def ranked_transfers(self, job: RankingJob) -> list[list[Candidate]]:
        name = self.config.bank_subspace
        return Rewriter(job).towards(self._bank, name) if name else Rewriter(job).from_codes()

    def paraphrase(self, network: Network, request: Request) -> list[list[Candidate]]:
        if not (name := self.config.bank_subspace):
            return super().paraphrase(network, request)
        request.check_ranking()
        template = request.template
        among = None if template is None else self._bank.matching(template)
        return self._answers(
            network, request, lambda job: Rewriter(job).paraphrases(self._bank, name, template, among)
        )

    def complete_codec(self, corpus: Corpus, inputs: Sequences) -> None:
        if isinstance(self.codec, LexiconWithBank):
            self.codec.bank = Bank.gather(list(map(visible, corpus.examples)), inputs)

    @classmethod
    def steers(cls, config: Config, subspace: str) -> bool:
        if config.subspaces[subspace].labelled:
            logger.warning(
                "'%s' can be searched but not steered: this decoder copies the words that give it away. "
                "The recipe 'general' does not.",
                subspace,
            )
        return False

    @classmethod
    def sampler(cls, config: Config, corpus: Corpus, inputs: Sequences) -> AnchorSampler:
        if config.bank_subspace and config.training.balance_constructions:
            return BalancedSampler(inputs, config.bank_subspace)
        return super().sampler(config, corpus, inputs)

    @property
    def _bank(self) -> Bank:
        return cast(LexiconWithBank, self.codec).bank
