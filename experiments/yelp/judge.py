"""A judge of sentiment that was trained on film reviews (SST-2), and so shares no words counted from Yelp."""

from collections.abc import Sequence
from functools import cache
from typing import Any

JUDGE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def sentiments(texts: Sequence[str]) -> list[str]:
    """For each text, "positive" or "negative"."""
    distinct = sorted(set(texts), key=lambda text: (len(text), text))  # so that batches are hardly padded
    verdicts = dict(zip(distinct, _classifier()(distinct, batch_size=32, truncation=True), strict=True))
    return [verdicts[text]["label"].lower() for text in texts]


@cache
def _classifier() -> Any:
    from transformers import pipeline

    return pipeline("text-classification", model=JUDGE, model_kwargs={"use_safetensors": True})
