"""The backbone as a Polarized-VAE's decoder: it reads the source as its memory, and the codes as a prompt."""

from collections.abc import Sequence

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from polarized_vae.config import Config
from polarized_vae.text.pretrained.backbone import Checkpoint
from polarized_vae.text.pretrained.forms import CONSTRUCTIONS, FORMS
from polarized_vae.text.pretrained.prompted_decoder import PromptedDecoder
from polarized_vae.text.pretrained.prompts import Memory, Prompt
from polarized_vae.text.pretrained.sentences import Ids, Sentences, padded
from polarized_vae.text.pretrained.torch_steps import output_rows

_HIDDEN = 128
_STYLE_SLOTS, _MEANING_SLOTS = 2, 4  # vectors that a code adds to the memory
_PROMPT_SCALE = 0.1  # of the vectors that they join, so that Adam's first steps do not swamp those

# Shares of training. A rewrite is decoded from its form's place, or else from a sentence's code.
_FROM_PLACE = 0.6
_RANDOM_EXEMPLAR = 0.3  # of families: one member is decoded from an unrelated sentence's code
_UNLISTED = 0.1  # of sentences that rewrite nothing, for each of: no memory, itself, a positive
_UNLIKELIHOOD_WEIGHT = 3.0
_CONSTRUCTION_WEIGHT = 2.0


class PretrainedDecoder(PromptedDecoder):
    """The meaning is the code of the subspace that has the memory, and the style that of all the others."""

    def __init__(
        self, config: Config, checkpoint: Checkpoint, rank: int, tokenizer: Tokenizer, writable: Sequence[int]
    ) -> None:
        super().__init__(checkpoint, rank, tokenizer, writable)
        sizes = [own.size for own in config.subspaces.values()]
        is_meaning = np.repeat([name == config.source for name in config.subspaces], sizes)
        self._meaning, self._style = np.flatnonzero(is_meaning), np.flatnonzero(~is_meaning)
        self.meaning_size = len(self._meaning)
        self._withheld = next(own.memory.dropout for own in config.subspaces.values() if own.memory)
        self.from_meaning = _prompter(len(self._meaning), _MEANING_SLOTS * self._width)
        self.from_style = _prompter(len(self._style), (_STYLE_SLOTS + 1) * self._width)
        self.places = nn.Parameter(torch.randn(len(FORMS), len(self._style)))
        self.suitability = nn.Sequential(
            nn.LayerNorm(self._width),
            nn.Linear(self._width, _HIDDEN),
            nn.ReLU(),
            nn.Linear(_HIDDEN, len(FORMS)),
        )
        self.constructions = nn.Linear(len(self._style), len(CONSTRUCTIONS))

    def split(self, codes: Tensor) -> tuple[Tensor, Tensor]:
        """Meaning and style."""
        return codes[:, self._meaning], codes[:, self._style]

    def form_logits(self, memory: Memory) -> Tensor:
        """[sentences, FORMS]: how well each form suits the source."""
        weights = memory.real / memory.real.sum(1, keepdim=True).clamp(min=1)
        return functional.embedding(
            memory.rows, self.suitability((memory.states * weights[..., None]).sum(1))
        )

    def prompt(self, meaning: Tensor, style: Tensor, memory: Memory) -> Prompt:
        """The meaning's code stands in for the source where there is none."""
        rows, alone = len(style), ~memory.real.any(1, keepdim=True)[memory.rows]
        shift, style_slots = self.from_style(style).view(rows, -1, self._width).split([1, _STYLE_SLOTS], 1)
        slots = torch.cat([style_slots, self.from_meaning(meaning).view(rows, -1, self._width)], 1)
        seen = torch.cat([alone.new_ones(rows, _STYLE_SLOTS), alone.expand(-1, _MEANING_SLOTS)], 1)
        return Prompt(memory, _PROMPT_SCALE * slots, seen, _PROMPT_SCALE * self._embedding_scale * shift)

    def forward(
        self, codes: Tensor, anchors: Sentences, rng: np.random.Generator, given: Sentences
    ) -> Tensor:
        """The anchors' mean negative log-likelihood. `given` are the sentences that gave their meaning."""
        self.backbone.has_trained = True
        meaning, style = self.split(codes)
        loss = _CONSTRUCTION_WEIGHT * self._construction_loss(style, anchors)
        rows, sources = self._sources(anchors, given, rng)
        targets, memory = anchors.select(rows), self.remember(sources)
        forms, faults = (
            np.full(len(rows), -1) if known is None else known for known in (targets.forms, targets.faults)
        )
        style = self._styles(style[rows], sources, forms, faults, rng)
        wanted = torch.from_numpy(np.where(faults < 0, forms, -1)).to(codes.device)
        summed = functional.cross_entropy(self.form_logits(memory), wanted, ignore_index=-1, reduction="sum")
        summed = summed + self._token_loss(
            targets, faults, sources, self.prompt(meaning[rows], style, memory)
        )
        return loss + summed / len(rows)

    def _sources(
        self, anchors: Sentences, given: Sentences, rng: np.random.Generator
    ) -> tuple[np.ndarray, list[Ids]]:
        """Which anchors are decoded, and from what. A corpus of pairs spends its time on the rewrites."""
        draws = rng.random(len(anchors))
        if anchors.sources is None:
            kept = draws >= self._withheld
            return np.arange(len(anchors)), [
                ids * bool(own) for ids, own in zip(given.ids, kept, strict=True)
            ]
        chosen = {}
        for row, (source, draw) in enumerate(zip(anchors.sources, draws, strict=True)):
            choices = ((), anchors.ids[row], given.ids[row])
            if source is not None:
                chosen[row] = source
            elif (choice := int(draw / _UNLISTED)) < len(choices):
                chosen[row] = choices[choice]
        chosen = chosen or {0: anchors.ids[0]}
        return np.array(list(chosen)), list(chosen.values())

    def _styles(
        self, own: Tensor, sources: list[Ids], forms: np.ndarray, faults: np.ndarray, rng: np.random.Generator
    ) -> Tensor:
        """A form's place, the sentence's own code, or an exemplar that the sentence only comes nearest to."""
        placed = (forms >= 0) & ((rng.random(len(forms)) < _FROM_PLACE) | (faults >= 0))
        givers, unit = np.arange(len(forms)), functional.normalize(own.detach().float()).cpu().numpy()
        numbers = {source: at for at, source in enumerate(dict.fromkeys(sources))}
        families = np.array([numbers[source] for source in sources])
        for number in numbers.values():
            family = np.flatnonzero((families == number) & (faults < 0))
            exemplar = rng.integers(len(sources))
            if len(family) > 1 and exemplar not in family and rng.random() < _RANDOM_EXEMPLAR:
                nearest = family[(unit[family] @ unit[exemplar]).argmax()]
                givers[nearest], placed[nearest] = exemplar, False
        rows = torch.from_numpy(np.where(placed, len(forms) + forms, givers)).to(own.device)
        return functional.embedding(rows, torch.cat([own, self.places]))

    def _token_loss(
        self, targets: Sentences, faults: np.ndarray, sources: list[Ids], prompt: Prompt
    ) -> Tensor:
        """Likelihood for a good rewrite; for a wrong one, unlikelihood of the token where it goes wrong."""
        device = self.places.device
        whole = [(*ids, self.end) for ids in targets.ids]
        wanted = [ids if fault < 0 else ids[: fault + 1] for ids, fault in zip(whole, faults, strict=True)]
        ids, real = padded(wanted, device)
        states = self._states(ids, prompt)
        wrong = torch.from_numpy(faults >= 0).to(device)[:, None].expand_as(real)
        counted = real & (
            ~wrong | (torch.arange(ids.shape[1], device=device) == real.sum(1, keepdim=True) - 1)
        )
        tokens = torch.cat([self.writable, ids[counted], padded(sources, device)[0].flatten()]).unique()
        logits = functional.linear(states[counted], output_rows(self.backbone, tokens)).float()
        surprise = functional.cross_entropy(
            logits, torch.searchsorted(tokens, ids[counted]), reduction="none"
        )
        unlikelihood = -torch.log1p(-0.99 * torch.exp(-surprise))
        return torch.where(wrong[counted], _UNLIKELIHOOD_WEIGHT * unlikelihood, surprise).sum()

    def _construction_loss(self, style: Tensor, anchors: Sentences) -> Tensor:
        """The style's code says whether a sentence is passive, cleft and so on."""
        logits = self.constructions(style)
        if anchors.constructions is None:
            return 0 * logits.sum()  # every weight needs a gradient where processes average them
        tags = torch.from_numpy(anchors.constructions).to(logits)
        losses = functional.binary_cross_entropy_with_logits(logits, tags.nan_to_num(), reduction="none")
        return (losses * ~tags.isnan()).sum(1).mean()


def _prompter(inputs: int, outputs: int) -> nn.Module:
    last = nn.Linear(_HIDDEN, outputs)
    nn.init.normal_(last.weight, std=0.02)
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.GELU(), last)
