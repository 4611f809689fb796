import polarized_vae
from polarized_vae.cli import options


def download(model: options.Model = None) -> None:
    """Fetch all that a model needs from the Hugging Face Hub, so that it then works offline."""
    polarized_vae.PolarizedVAE.from_pretrained(model, device="cpu").reconstruct([])
    print("The model is ready to work offline.")
