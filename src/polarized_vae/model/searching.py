"""Which ranked search gives a text model's candidates."""

from dataclasses import dataclass

from polarized_vae.candidate import Candidate
from polarized_vae.config import Decoding
from polarized_vae.model.inference import random_stream
from polarized_vae.model.request import MAX_CANDIDATES, Request
from polarized_vae.support.errors import InputError
from polarized_vae.text.copying.bank import Bank
from polarized_vae.text.copying.rewriter import Rewriter
from polarized_vae.text.editing.candidates import ranked_edits
from polarized_vae.text.medium import TextMedium


@dataclass(frozen=True)
class Search:
    """Its methods answer for the texts of a request that are not blank."""

    medium: TextMedium
    bank: Bank | None
    count: int
    decoding: Decoding

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MAX_CANDIDATES:
            raise InputError(f"{self.count} candidates were asked for. Ask for 1 to {MAX_CANDIDATES}.")
        if not self.decoding.ranks:
            raise InputError(
                "Candidates come from a ranked search of their own. "
                "Drop the beam, temperature or no-rank option."
            )

    def transfers(self, request: Request) -> list[list[Candidate]]:
        name, found = self.medium.config.banked, []
        for part in request.parts():
            rewriter = self._rewriter(part)
            if self.medium.config.edits:
                found += ranked_edits(rewriter, self.medium.codec, self.count)
            elif self.bank and name:
                found += rewriter.towards(self.bank, name, part.texts[name], part.inputs[name], self.count)
            else:
                found += rewriter.beams(self.count)
        return found

    def paraphrases(self, request: Request, template: str | None) -> list[list[Candidate]]:
        name, found = self.medium.config.banked, []
        if not (self.bank and name):
            raise InputError(
                "This model has no bank of structures to paraphrase with. Use transfer with an exemplar, "
                "or a model trained with the recipe 'strong'."
            )
        among = None if template is None else self.bank.matching(template)
        for part in request.parts():
            found += self._rewriter(part).paraphrases(self.bank, name, template, among, self.count)
        return found

    def _rewriter(self, request: Request) -> Rewriter:
        source, network, decoding = self.medium.config.source, request.network, self.decoding
        codes, writer = (
            request.codes(decoding, random_stream(decoding)),
            self.medium.writer(network, decoding),
        )
        texts, sources = request.texts[source], request.inputs[source]
        return Rewriter(network, writer, texts, sources, codes, decoding.meaning_weight)
