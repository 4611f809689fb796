"""The unordered memory of a source's words: what each word is, its role, and which word it belongs to."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from polarized_vae.config import MemoryConfig
from polarized_vae.syntax.roles import Role
from polarized_vae.syntax.token_features import TAGS, Kind
from polarized_vae.text.conjugation import FORMS
from polarized_vae.text.copying.memory_kernels import NONE, graft, links_between, pair_up
from polarized_vae.text.sequences import UNKNOWN, Sequences
from polarized_vae.text.verbs import MISSING

# The digits of `Memory.features`: tag, kind, role, tense, and the forms on offer.
FEATURE_FACTORS = (len(TAGS), len(Kind), len(Role), 2, 2**FORMS)

_FUNCTION_WORD_DROPOUT = 0.3  # so that the decoder can supply an article or a "by" that the source lacks
_GRAFTS, _GRAFTED_WORDS = 2, 12
_ARTICLE, _VERB = TAGS.index("DT"), TAGS.index("VB")
_IS_NOUN = np.array([tag.startswith("NN") for tag in TAGS])


@dataclass(frozen=True)
class Memory:
    """Every array is [rows, slots, ...]. Nothing that reads it may depend on the order of slots."""

    places: np.ndarray  # of each slot's word in the source `Sequences`
    present: np.ndarray
    heads: np.ndarray  # a slot, or NONE
    forms: np.ndarray  # [..., FORMS] the id of each form in which the word can be written, or MISSING
    features: np.ndarray
    links: np.ndarray  # see `links_between`
    verbs: np.ndarray  # the verb that may be inflected, or MISSING

    @classmethod
    def of(
        cls,
        sources: Sequences,
        form_ids: np.ndarray,
        config: MemoryConfig,
        noise: np.random.Generator | None = None,
    ) -> Self:
        """With `noise`, words are added, dropped and made unknown, and some rows are left empty."""
        (places, real), lengths = sources.places(), sources.lengths.copy()
        heads = sources.token_features["head"][places].astype(np.int64)
        if noise is not None and config.add_words:
            places, heads = (np.pad(array, ((0, 0), (0, _GRAFTED_WORDS))) for array in (places, heads))
            for _ in range(_GRAFTS):
                _add_words(sources, places, heads, lengths, config.add_words, noise)
            places, heads = places[:, : lengths.max()], heads[:, : lengths.max()].copy()
            real = np.arange(lengths.max()) < lengths[:, None]
        feature = {name: column[places] for name, column in sources.token_features.items() if name != "word"}
        ids, present, inflects = (
            sources.ids[places],
            real & (feature["kind"] > Kind.STRUCTURE),
            feature["inflects"],
        )
        if noise is not None:
            dropout = np.where(feature["kind"] == Kind.FUNCTION, _FUNCTION_WORD_DROPOUT, config.drop_words)
            # Half the rows keep every word, as a source does at inference.
            present &= noise.random(ids.shape) >= dropout * (noise.random((len(ids), 1)) < 0.5) * 2
            present &= noise.random((len(ids), 1)) >= config.dropout
            open_class = (feature["kind"] >= Kind.CONTENT) & (feature["kind"] != Kind.NEGATION)
            hidden = open_class & (
                noise.random(ids.shape) < config.hide_words * (1 + 2 * (feature["kind"] > Kind.CONTENT))
            )
            ids, inflects = np.where(hidden, UNKNOWN, ids), inflects & ~hidden

        verbs = np.where(inflects, feature["verb"], MISSING)
        forms = form_ids[np.where(inflects, feature["paradigm"], MISSING)]
        np.put_along_axis(forms, feature["form"][..., None], ids[..., None], axis=2)
        offered = (forms != MISSING) @ (1 << np.arange(FORMS))
        digits = (
            np.where(inflects, _VERB, feature["tag"]),
            feature["kind"],
            feature["role"] * config.roles,
            feature["past"],
            offered,
        )
        links = links_between(heads, feature["joined"], lengths)
        if not config.roles:
            heads, links = np.full_like(heads, NONE), np.zeros_like(links)
        return cls(places, present, heads, forms, np.ravel_multi_index(digits, FEATURE_FACTORS), links, verbs)

    def __len__(self) -> int:
        return len(self.places)

    def select(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def align(self, sources: Sequences, targets: Sequences, once: bool = True) -> np.ndarray:
        """For each word of each target [rows, words], the slot that it is a copy of, or NONE."""
        (places, real), ours, theirs = targets.places(), sources.token_features, targets.token_features
        same = theirs["key"][places][:, :, None] == ours["key"][self.places][:, None]
        verbs = theirs["verb"][places][:, :, None]
        same |= (verbs != MISSING) & (verbs == self.verbs[:, None])
        same &= real[:, :, None] & self.present[:, None]

        same_head = theirs["head_key"][places][:, :, None] == ours["head_key"][self.places][:, None]
        # An article counts as a copy only before the noun that it had in the source.
        articles = (theirs["tag"][places] == _ARTICLE) & (theirs["kind"][places] == Kind.FUNCTION)
        return pair_up(same * (same_head.astype(np.int8) + ~articles[:, :, None]), once)


def _add_words(
    sources: Sequences,
    places: np.ndarray,
    heads: np.ndarray,
    lengths: np.ndarray,
    share: float,
    noise: np.random.Generator,
) -> None:
    """Attaches a modifier from another sentence to a noun or verb, for the decoder to learn to omit."""
    own = np.arange(places.shape[1]) < sources.lengths[:, None]
    roles, kinds, nouns = (
        sources.token_features["role"][places],
        sources.token_features["kind"][places],
        _IS_NOUN[sources.token_features["tag"][places]],
    )
    donors, rows = noise.permutation(len(places)), np.arange(len(places))
    optional = (roles == Role.MODIFIER) | (roles == Role.ACTION) | ((kinds == Kind.CONTENT) & ~nouns)
    modifiers = _any_of(own & optional & (heads != NONE) & (kinds != Kind.NEGATION), noise)[donors]
    modifiers[noise.random(len(modifiers)) >= share] = NONE
    on_noun = nouns[donors, heads[donors, modifiers]]
    hosts = _any_of(own & np.where(on_noun[:, None], nouns, roles == Role.ACTION), noise)
    graft(places, heads, lengths, np.where(donors == rows, NONE, hosts), modifiers, donors)


def _any_of(allowed: np.ndarray, noise: np.random.Generator) -> np.ndarray:
    return np.where(allowed.any(1), (noise.random(allowed.shape) * allowed).argmax(1), NONE)
