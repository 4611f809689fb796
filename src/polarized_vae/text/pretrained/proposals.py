"""What the generator offers for a sentence, before any check."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex
import torch
from torch import Tensor

from polarized_vae.config import Decoding
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.edits import Edit, Hunk, cheapest_rewrites, hunks
from polarized_vae.text.pretrained.forms import FORMS
from polarized_vae.text.pretrained.generation import Generated, Job, beams
from polarized_vae.text.pretrained.sentences import Ids, token_ids

EXEMPLAR = "exemplar"
_COST_PER_SURPRISE = 0.02  # of two edits that the check likes equally, the likelier is tried first
_REPLACED, _COPIED = 12.0, -1.0  # nats


class Attempt(NamedTuple):
    """One way to decode a sentence."""

    form: str  # one of FORMS, or EXEMPLAR
    copy_cost: float = 0.0
    style: Tensor | None = None  # None: the form's place
    jitter: int = 0  # see `Job`
    replaced: int | None = None  # the word that may not be copied, counted from the rarest


class Proposal(NamedTuple):
    text: str
    form: str
    surprises: dict[Hunk, float]  # the generator's, in nats, at each edit

    @property
    def surprise(self) -> float:
        return sum(self.surprises.values())


@torch.no_grad()
def form_scores(decoder: PretrainedDecoder, sources: Sequence[str]) -> Tensor:
    """[sources, FORMS] log probabilities that a rewrite of the source has each form."""
    return decoder.form_logits(decoder.remember(token_ids(decoder.tokenizer, sources))).log_softmax(1).cpu()


def likely_forms(decoder: PretrainedDecoder, sources: Sequence[str]) -> list[list[str]]:
    """For each source, the forms other than `reworded`, from the one that suits it best."""
    ranked = form_scores(decoder, sources).argsort(1, descending=True).tolist()
    return [[FORMS[at] for at in own if FORMS[at] != "reworded"] for own in ranked]


def propose(
    decoder: PretrainedDecoder,
    sources: Sequence[str],
    attempts: Sequence[Sequence[Attempt]],
    decoding: Decoding = Decoding(),
    generator: torch.Generator | None = None,
    kept: int = 1,
) -> list[list[Proposal]]:
    """The distinct outputs of each source's attempts, `kept` from each beam, less those that never ended."""
    places, ids = decoder.places.detach().cpu(), token_ids(decoder.tokenizer, sources)
    flat = [(row, attempt) for row, own in enumerate(attempts) for attempt in own]
    jobs = [
        Job(
            ids[row],
            places[FORMS.index(own.form)] if own.style is None else own.style,
            own.copy_cost if own.replaced is None else _replacing(decoder, ids[row], own.replaced),
            jitter=own.jitter,
        )
        for row, own in flat
    ]
    found: list[dict[str, Proposal]] = [{} for _ in sources]
    for (row, attempt), beam in zip(flat, beams(decoder, jobs, decoding, generator), strict=True):
        for output in beam[:kept]:
            text = _opened_like(sources[row], output.text)
            if output.ended and text and text not in found[row]:
                surprises = _surprises(sources[row], output._replace(text=text))
                found[row][text] = Proposal(text, attempt.form, surprises)
    return [list(own.values()) for own in found]


def _replacing(decoder: PretrainedDecoder, ids: Ids, rank: int) -> np.ndarray:
    """Copy costs that favour all but one word. A tokenizer gives its rarer tokens the higher ids."""
    starts = {token for token in ids if regex.match(r"[Ġ▁]\p{L}", decoder.tokenizer.id_to_token(token) or "")}
    return np.where(np.isin(ids, sorted(starts, reverse=True)[rank : rank + 1]), _REPLACED, _COPIED)


def _opened_like(source: str, text: str) -> str:
    """A plain word that has moved to the front takes the source's capital."""
    is_plain = regex.match(r"\p{Ll}+(?:['’]\p{Ll}+)?,? ", text)
    return text[0].upper() + text[1:] if source[:1].isupper() and is_plain else text


def _surprises(source: str, output: Generated) -> dict[Hunk, float]:
    """An edit bears the surprise of its own words and of the next, where copying starts again."""
    places = [word.span() for word in regex.finditer(r"\S+", output.text)]
    by_place = list(zip(places, output.surprises, strict=False))
    return {
        hunk: sum(
            own for (start, stop), own in by_place if stop > hunk.new_start and start <= hunk.new_stop + 1
        )
        for hunk in hunks(source, output.text)
    }


def recombined(
    source: str,
    judged: Iterable[tuple[Proposal, Mapping[Hunk, float]]],
    count: int,
    supersets: bool = False,
    divisible: Sequence[str] = ("reworded",),
) -> list[Proposal]:
    """New rewrites from the cheapest edits of the proposals, each given with the cost of its hunks.

    A `divisible` form's hunks stand alone. Any other form's are one edit, since half a move is no sentence.
    """
    edits: dict[tuple, Edit] = {}
    origins: dict[tuple, tuple[str, float]] = {}
    for proposal, costs in judged:
        own = list(proposal.surprises)
        for group in [[hunk] for hunk in own] if proposal.form in divisible else [own] * bool(own):
            key = tuple(_replacement(source, proposal.text, hunk) for hunk in group)
            surprise = sum(proposal.surprises[hunk] for hunk in group)
            cost = sum(costs.get(hunk, 0) for hunk in group) + _COST_PER_SURPRISE * surprise
            if key not in edits or cost < edits[key].cost:
                edits[key], origins[key] = Edit(key, cost), (proposal.form, surprise)
    made = []
    for text, chosen in cheapest_rewrites(source, list(edits.values()), count, supersets):
        forms, surprises = zip(*(origins[edit.replacements] for edit in chosen), strict=True)
        form = next((form for form in forms if form not in divisible), "reworded")
        made.append(_assembled(source, text, form, sum(surprises)))
    return made


def _replacement(source: str, text: str, hunk: Hunk) -> tuple[int, int, str]:
    """What clings to the next word in the text, as a sign does, clings to it in the source too."""
    new = text[hunk.new_start : hunk.new_stop]
    clings = bool(new and text[hunk.new_stop : hunk.new_stop + 1].strip())
    return hunk.start, hunk.stop + (clings and source.startswith(" ", hunk.stop)), new


def _assembled(source: str, text: str, form: str, surprise: float) -> Proposal:
    """One that was not decoded in one piece, so its edits share the surprise evenly."""
    edits = hunks(source, text)
    return Proposal(text, form, {edit: surprise / len(edits) for edit in edits})
