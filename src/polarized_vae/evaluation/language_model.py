"""Forward perplexity: a model's samples under a 5-gram KenLM model of its training text."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from polarized_vae.cache import cache_folder, fingerprint
from polarized_vae.errors import InputError
from polarized_vae.evaluation.alignment import require_aligned
from polarized_vae.evaluation.unavailable import Unavailable, import_extra
from polarized_vae.syntax.words import WORD_PATTERN, split_words

# Small corpora lack the counts that Kneser-Ney discounts are estimated from; lmplz sorts on disk past -S.
_LMPLZ_OPTIONS = ["--order", "5", "--discount_fallback", "-S", "400M"]


def forward_perplexity(
    samples: Sequence[str], training_text: Sequence[str], real_sentences: Sequence[str] | None = None
) -> dict[str, float]:
    """Perplexity per word of the `samples` and, if given, of held-out `real` sentences.

    One dull sentence over and over has a low perplexity too, so `distinct` is the share of samples that
    differ. Raises `Unavailable` without the `eval` extra or `lmplz`.
    """
    require_aligned(samples)
    language_model = _load(training_text)
    scores = {"samples": _perplexity(language_model, samples), "distinct": len(set(samples)) / len(samples)}
    if real_sentences:
        scores["real"] = _perplexity(language_model, real_sentences)
    return scores


def require_kenlm() -> None:
    import_extra("kenlm")
    find_lmplz()


def find_lmplz() -> str:
    places = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    if not (lmplz := shutil.which("lmplz", path=places)):
        raise Unavailable(
            "It needs KenLM's `lmplz`, which is neither beside Python nor on PATH. "
            "Run `make lmplz` in a clone of polarized-vae."
        )
    return lmplz


def _line(sentence: str) -> str:
    return " ".join(split_words(sentence.lower().replace("\0", " ")))  # KenLM would stop at a NUL


def _perplexity(language_model: Any, sentences: Sequence[str]) -> float:
    lines = [_line(sentence) for sentence in sentences]
    # Words as KenLM splits them, at ASCII spaces only. The end of a sentence is predicted too.
    predictions = sum(len(line.encode().split()) + 1 for line in lines)
    return 10 ** (-sum(map(language_model.score, lines)) / predictions)


def _load(training_text: Sequence[str]) -> Any:
    kenlm = import_extra("kenlm")
    arpa = cache_folder() / "kenlm" / f"{fingerprint(list(training_text), _LMPLZ_OPTIONS, WORD_PATTERN)}.arpa"
    if not arpa.exists():
        _estimate(training_text, arpa)
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(arpa), config)
    except OSError as error:
        raise Unavailable(f"KenLM cannot read the cached {arpa}. Delete it, and run again.") from error


def _estimate(training_text: Sequence[str], arpa: Path) -> None:
    lmplz = find_lmplz()
    text = "".join(f"{line}\n" for line in map(_line, training_text) if line)
    if not text:
        raise InputError("The training text has no words. Give the sentences that the model was trained on.")
    try:
        arpa.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=arpa.parent) as scratch:
            partial = Path(scratch) / arpa.name
            command = [lmplz, *_LMPLZ_OPTIONS, "--temp_prefix", scratch, "--arpa", str(partial)]
            subprocess.run(command, input=text.encode(), capture_output=True, check=True)
            partial.replace(arpa)
    except subprocess.CalledProcessError as error:
        said = " ".join(error.stderr.decode(errors="replace").splitlines()[-3:])
        raise Unavailable(f"`lmplz` exited with status {error.returncode}: {said}") from error
    except OSError as error:
        raise Unavailable(
            f"The language model could not be built ({error}). Set PVAE_CACHE to a folder you can write to."
        ) from error
