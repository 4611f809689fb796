"""The decoding flags, as one `Decoding`."""

from polarized_vae.config import Decoding


def decoding_from(
    beam: int,
    temperature: float,
    top_p: float,
    sample_posterior: bool,
    max_words: int | None,
    seed: int | None,
    **ranking: float,
) -> Decoding:
    """A seed starts one random stream for the whole input, so its chunks do not repeat each other's draws."""
    method = {"beam": beam, "temperature": temperature, "top_p": top_p, "sample_posterior": sample_posterior}
    decoding = Decoding.parse(method | {"max_words": max_words, "seed": seed} | ranking)
    if seed is not None:
        import torch

        torch.manual_seed(seed)
    return decoding.model_copy(update={"seed": None})
