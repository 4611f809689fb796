"""An instruction-tuned model, nearly twice the backbone's size, with a prompt and no training."""

from collections.abc import Sequence

import torch

PROMPTED, _REVISION = "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
PROMPT = "{text}\nThe same sentence with the opposite, {new} meaning:"  # the best of seven, on dev
_BATCH = 24


@torch.no_grad()
def prompted_flips(texts: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Greedy."""
    tokenizer, model = _load()
    order, found = sorted(range(len(texts)), key=lambda at: len(texts[at])), {}
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        asked = [PROMPT.format(text=texts[at], new=wanted[at]) for at in rows]
        limit = len(tokenizer(texts[rows[-1]]).input_ids) + 10
        inputs = tokenizer(asked, padding=True, return_tensors="pt")
        written = model.generate(**inputs, max_new_tokens=limit, do_sample=False)
        found |= dict(zip(rows, tokenizer.batch_decode(written, skip_special_tokens=True), strict=True))
    return [found[at] for at in range(len(texts))]


def _load():
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    return (
        AutoTokenizer.from_pretrained(PROMPTED, revision=_REVISION),
        AutoModelForSeq2SeqLM.from_pretrained(PROMPTED, revision=_REVISION, use_safetensors=True),
    )
