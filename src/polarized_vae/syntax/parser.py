"""Sentences in, constituency trees out."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from polarized_vae.support.cache import Arrays, cached, fingerprint, forget
from polarized_vae.support.errors import ExampleError, InputError
from polarized_vae.support.progress import progress
from polarized_vae.syntax.batching import equal_length_batches
from polarized_vae.syntax.chart import best_brackets, span_bounds
from polarized_vae.syntax.features import Features
from polarized_vae.syntax.folder import BUNDLED, Description, claim_folder, read_folder, write_folder
from polarized_vae.syntax.network import SpanNetwork
from polarized_vae.syntax.spans import Bracketing
from polarized_vae.syntax.templates import without_words
from polarized_vae.syntax.tree import Tree, escaped
from polarized_vae.syntax.words import WORD_PATTERN, split_words, too_long

MAX_WORDS = 250
_CHUNK = 8192  # sentences sorted, held and cached at a time
_SPANS_PER_BATCH = 16384
_BLANK = "\t"


class Parser:
    def __init__(self, description: Description, network: SpanNetwork) -> None:
        self.description = description
        self.network = network.eval()
        self.features = Features(description.features)

    @classmethod
    def load(cls, folder: Path | None = None) -> "Parser":
        """The parser in `folder`, or the bundled English one. Refuses a folder that holds no parser."""
        with torch.random.fork_rng(devices=[]):  # a caller's seeded run must not depend on a load
            return cls(*read_folder(Path(folder or BUNDLED)))

    def save(self, folder: Path, overwrite: bool = False) -> None:
        """Refuses to replace a parser unless told to."""
        claim_folder(folder, overwrite)
        write_folder(folder, self.description, self.network)

    def parse(self, sentences: Iterable[str]) -> Iterator[Tree]:
        """A tree for each sentence, in order; `(ROOT)` for a blank one. Refuses one over `MAX_WORDS`."""
        return self.parse_words(map(split_words, sentences))

    def parse_words(self, sentences: Iterable[list[str]]) -> Iterator[Tree]:
        """As `parse`, for sentences already cut into words."""
        stream = map(_within_limit, sentences)
        while chunk := list(islice(stream, _CHUNK)):
            yield from map(Bracketing.to_tree, self._bracket_chunk(chunk))

    def _bracket_chunk(self, chunk: list[list[str]]) -> list[Bracketing]:
        lengths = ((index, len(words)) for index, words in enumerate(chunk) if words)
        batches = list(
            equal_length_batches(lengths, lambda n: _SPANS_PER_BATCH // (n * (n + 1) // 2 + 4 * n))
        )
        found: dict[int, Bracketing] = {}
        # One batch for each thread: these products are too small to split, and Python's work overlaps.
        threads = torch.get_num_threads()
        try:
            with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
                results = pool.map(self._bracket_batch, ([chunk[i] for i in batch] for batch in batches))
                for batch, bracketings in zip(batches, results, strict=True):
                    found.update(zip(batch, bracketings, strict=True))
        finally:
            torch.set_num_threads(threads)
        return [found.get(index) or Bracketing([], [], {}) for index in range(len(chunk))]

    @torch.inference_mode()
    def _bracket_batch(self, sentences: list[list[str]]) -> list[Bracketing]:
        length = len(sentences[0])
        tag_logits, spans = self.network(torch.from_numpy(self.features.ids(sentences)))
        rows, columns = best_brackets(self.network.bracket(spans).squeeze(-1).numpy(), length).nonzero()
        chain_ids = self.network.chain(spans[rows, columns]).argmax(dim=-1).numpy()
        tags, chains = self.description.tags, self.description.chains
        results = [
            Bracketing(words, [tags[tag] for tag in tag_ids], {})
            for words, tag_ids in zip(sentences, tag_logits.argmax(dim=-1).tolist(), strict=True)
        ]
        starts, ends = span_bounds(length)
        for row, start, end, chain in np.stack([rows, starts[columns], ends[columns], chain_ids], 1).tolist():
            results[row].phrases[start, end] = chains[chain]
        return results


def parse_cached(sentences: Sequence[str], parser_folder: Path | None = None) -> list[str]:
    """Penn brackets for each sentence, kept on disk, without their words, under a hash of the input."""
    forget("trees", "notes")  # the first release kept the words there
    parser = Parser.load(parser_folder)
    weights = [tensor.numpy() for tensor in parser.network.state_dict().values()]
    parser_key = fingerprint(WORD_PATTERN, parser.description.model_dump(), *weights)
    distinct = list(dict.fromkeys(sentences))
    brackets: dict[str, str] = {}
    with progress("Parsing", len(distinct)) as advance:
        for start in range(0, len(distinct), _CHUNK):
            chunk = distinct[start : start + _CHUNK]
            stored = cached("parses", fingerprint(parser_key, chunk), partial(_packed_trees, parser, chunk))
            for sentence, line in zip(chunk, stored["lines"].tobytes().decode().split("\n"), strict=True):
                brackets[sentence] = _with_words(line, split_words(sentence))
            advance(len(chunk))
    return [brackets[sentence] for sentence in sentences]


def refuse_long_sentences(sentences: Iterable[str]) -> None:
    """Names a long sentence by its index before any parsing, so that a caller can skip it."""
    for index, sentence in enumerate(sentences):
        if too_long(sentence, MAX_WORDS):
            raise ExampleError(
                index, f"has more than the parser's {MAX_WORDS} words. Split it into sentences."
            )


def _packed_trees(parser: Parser, sentences: list[str]) -> Arrays:
    lines = (without_words(str(tree), _BLANK) for tree in parser.parse(sentences))
    return {"lines": np.frombuffer("\n".join(lines).encode(), np.uint8)}


def _with_words(brackets: str, words: list[str]) -> str:
    pieces = zip(brackets.split(_BLANK), [*map(escaped, words), ""], strict=True)
    return "".join(map("".join, pieces))


def _within_limit(words: list[str]) -> list[str]:
    if len(words) > MAX_WORDS:
        raise InputError(
            f"The sentence that begins '{' '.join(words[:8])[:60]}' has {len(words)} words, "
            f"and the parser takes at most {MAX_WORDS}. Split it into sentences."
        )
    return words
