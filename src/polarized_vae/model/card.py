"""The model card, in the form that the Hugging Face Hub shows."""

from polarized_vae.config import Config
from polarized_vae.model.config_paths import without_folders

_WORDS = """
`tokenizer.json` lists the frequent words of that data, and people's names may be among them. Long numbers,
links, e-mail addresses and codes are left out, unless `text.learn_spans` is set.
"""


def model_card(config: Config, examples: str) -> str:
    rows = "\n".join(
        f"| {name} | {subspace.size} | {subspace.criterion} | {subspace.proximity} | {subspace.weight:g} |"
        for name, subspace in without_folders(config).subspaces.items()
    )
    words = _WORDS if config.medium == "text" and config.decoder.kind not in ("pretrained", "none") else ""
    return f"""---
library_name: polarized-vae
---
# Polarized-VAE

A variational autoencoder with a latent subspace for each respect in which examples are alike
(Balasubramanian et al. 2021). Open it with `PolarizedVAE.from_pretrained(FOLDER)` or `--model FOLDER`.

| subspace | size | criterion | proximity | weight |
|---|---|---|---|---|
{rows}

It reads {examples}.
`config.json` holds every setting. The model repeats the habits and biases of
its training data: name that data and its licence here before you share it.
{words}"""
