"""The model card, in the form that the Hugging Face Hub shows."""

import json
import re

from polarized_vae.config import Config
from polarized_vae.model.config_paths import without_folders

_WORDS = """
`tokenizer.json` lists the frequent words of that data, and people's names may be among them. Long numbers,
links, e-mail addresses and codes are left out, unless `text.learn_spans` is set.
"""
_LISTED = 50  # labels
_OPEN, _CLOSE = "<!-- verdict -->", "<!-- end of verdict -->"
_VERDICT = re.compile(rf"(\r?\n)?^{_OPEN}.*?^{_CLOSE}(\r?\n)?".encode(), re.MULTILINE | re.DOTALL)


def model_card(config: Config, examples: str) -> str:
    rows = "\n".join(
        f"| {name} | {subspace.size} | {subspace.criterion} | {subspace.proximity} | {subspace.weight:g} |"
        for name, subspace in without_folders(config).subspaces.items()
    )
    words = _WORDS if config.medium == "text" and config.decodes and not config.pretrained else ""
    return f"""---
library_name: polarized-vae
---
# Polarized-VAE

A variational autoencoder with a latent subspace for each respect in which examples are alike
(Balasubramanian et al. 2021). Open it with `PolarizedVAE.from_pretrained(FOLDER)` or `--model FOLDER`.

| subspace | size | criterion | proximity | weight |
|---|---|---|---|---|
{rows}
{_values(config)}
It reads {examples}.
`config.json` holds every setting. The model repeats the habits and biases of
its training data: name that data and its licence here before you share it.
{words}"""


def with_verdict(card: bytes, verdict: str) -> bytes:
    """`card`, with this Markdown in place of any earlier verdict. The rest stays as the user edited it."""
    return _VERDICT.sub(b"", card) + (f"\n{_OPEN}\n{verdict}\n{_CLOSE}\n".encode() if verdict else b"")


def _values(config: Config) -> str:
    """As an indented block, where no label can be taken for markup."""
    lines = []
    for name, values in ((name, own.values) for name, own in config.subspaces.items() if own.values):
        if isinstance(values[0], str):
            shown = ", ".join(json.dumps(value, ensure_ascii=False) for value in values[:_LISTED])
            lines.append(
                f"    {name}: {shown}" + f", and {len(values) - _LISTED:,} more" * (len(values) > _LISTED)
            )
        else:
            lines.append(f"    {name}: {values[0]:g} to {values[-1]:g}")
    return "\n".join(["", "Its labels and ranges are:", "", *lines, ""]) if lines else ""
