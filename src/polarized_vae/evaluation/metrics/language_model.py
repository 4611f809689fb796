"""Forward perplexity: a model's samples under a 5-gram KenLM model of its training text."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from polarized_vae.evaluation.metrics.alignment import require_aligned
from polarized_vae.evaluation.unavailable import Unavailable
from polarized_vae.support.atomic import staged_in
from polarized_vae.support.cache import cache_folder, fingerprint, forget
from polarized_vae.support.errors import InputError
from polarized_vae.syntax.words import WORD_PATTERN, split_words

# Small corpora lack the counts that Kneser-Ney discounts are estimated from; lmplz sorts on disk past -S.
_LMPLZ_OPTIONS = ["--order", "5", "--discount_fallback", "-S", "400M"]


def forward_perplexity(
    samples: Sequence[str], training_text: Sequence[str], real_sentences: Sequence[str] | None = None
) -> dict[str, float]:
    """Perplexity per word of the `samples` and, if given, of held-out `real` sentences.

    One dull sentence over and over has a low perplexity too, so `distinct` is the share of samples that
    differ. Raises `Unavailable` without KenLM's programs.
    """
    require_aligned(samples)
    forget("kenlm")  # the first release kept the words there
    key = fingerprint(list(training_text), _LMPLZ_OPTIONS, WORD_PATTERN)
    arpa, numbers = cache_folder() / "ngrams" / f"{key}.arpa", dict[str, int]()
    training = [_line(sentence, numbers) for sentence in training_text]
    if not arpa.exists():
        _estimate(training, arpa)
    lines = [_line(sentence, numbers) for sentence in (*samples, *(real_sentences or ()))]
    totals, count = _log_probabilities(arpa, lines), len(samples)
    scores = {"samples": _perplexity(totals[:count], lines[:count]), "distinct": len(set(samples)) / count}
    if real_sentences:
        scores["real"] = _perplexity(totals[count:], lines[count:])
    return scores


def require_kenlm() -> Path:
    """The folder of its programs. `query` is too common a name to look for on its own."""
    places = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    lmplz = shutil.which("lmplz", path=places)
    if not (lmplz and shutil.which("query", path=(folder := Path(lmplz).resolve().parent))):
        raise Unavailable(
            "It needs KenLM's `lmplz` and `query` in one folder, beside Python or on PATH. "
            "Run `make lmplz` in a clone of polarized-vae."
        )
    return folder


def _line(sentence: str, numbers: dict[str, int]) -> str:
    """Each word as its number, so that the cached model holds none. New words are added to `numbers`."""
    words = split_words(sentence.lower().replace("\0", " "))
    return " ".join(str(numbers.setdefault(word, len(numbers))) for word in words)


def _perplexity(totals: Sequence[float], lines: Sequence[str]) -> float:
    # The end of a sentence is predicted too.
    return 10 ** (-sum(totals) / sum(len(line.split()) + 1 for line in lines))


def _log_probabilities(arpa: Path, lines: Sequence[str]) -> list[float]:
    """Of each line, to the base 10."""
    try:
        printed = _run("query", ["-v", "sentence", str(arpa)], lines)
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"KenLM cannot read the cached {arpa}. Delete it, and run again.") from error
    return [float(total) for total in re.findall(rb"^Total: (\S+)", printed, re.MULTILINE)]


def _estimate(training: Sequence[str], arpa: Path) -> None:
    if not (lines := list(filter(None, training))):
        raise InputError("The training text has no words. Give the sentences that the model was trained on.")
    try:
        with staged_in(arpa.parent) as staging:
            files = ["--temp_prefix", str(staging), "--arpa", str(staging / arpa.name)]
            _run("lmplz", [*_LMPLZ_OPTIONS, *files], lines)
    except subprocess.CalledProcessError as error:
        said = " ".join(error.stderr.decode(errors="replace").splitlines()[-3:])
        raise Unavailable(f"`lmplz` exited with status {error.returncode}: {said}") from error
    except OSError as error:
        raise Unavailable(
            f"The language model could not be built ({error}). Set PVAE_CACHE to a folder you can write to."
        ) from error


def _run(program: str, arguments: Sequence[str], lines: Sequence[str]) -> bytes:
    command, text = [str(require_kenlm() / program), *arguments], "".join(f"{line}\n" for line in lines)
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
