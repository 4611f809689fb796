"""scikit-learn's 8×8 digits, enlarged, rotated and coloured."""

from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits

from experiments.commands import SEED
from experiments.swaps import Table

SIDE, _DIGIT_SIDE = 24, 20  # pixels
ROTATIONS = (-60, -30, 0, 30, 60)  # degrees anticlockwise; a half turn would make a 6 a 9
COLOURS = {
    "red": (255, 60, 60),
    "yellow": (255, 220, 40),
    "green": (60, 255, 90),
    "cyan": (50, 230, 255),
    "blue": (80, 110, 255),
    "magenta": (255, 80, 230),
}
_RENDERINGS = {"train": 6, "dev": 2, "test": 2}  # of each handwritten digit


def sources(count: int) -> dict[str, np.ndarray]:
    """Split before rendering, so that no test digit is trained on in another rotation or colour."""
    test, dev, train = np.split(np.random.default_rng(SEED).permutation(count), [count // 5, 3 * count // 10])
    return {"train": train, "dev": dev, "test": test}


def render(ink: np.ndarray, rotation: int, colour: str) -> Image.Image:
    """`ink` is [8, 8], from 0 to 16."""
    digit = Image.fromarray(np.float32(ink / 16)).resize((_DIGIT_SIDE,) * 2, Image.Resampling.BICUBIC)
    canvas = Image.fromarray(np.pad(digit, (SIDE - _DIGIT_SIDE) // 2))
    turned = np.asarray(canvas.rotate(rotation, Image.Resampling.BICUBIC)).clip(0, 1)
    return Image.fromarray((turned[..., None] * COLOURS[colour]).round().astype(np.uint8))


def tables(folder: Path) -> dict[str, Table]:
    digits, rng, made = load_digits(), np.random.default_rng(SEED), {}
    looks = [(rotation, colour) for rotation in ROTATIONS for colour in COLOURS]
    (folder / "images").mkdir(parents=True, exist_ok=True)
    for split, own in sources(len(digits.images)).items():
        rows = []
        for source in own:
            for look in rng.permutation(len(looks))[: _RENDERINGS[split]]:
                rotation, colour = looks[look]
                path = f"images/{source}_{rotation}_{colour}.png"
                render(digits.images[source], rotation, colour).save(folder / path)
                digit = str(digits.target[source])
                rows.append({"path": path, "digit": digit, "rotation": str(rotation), "colour": colour})
        made[split] = Table.write(folder / f"{split}.csv", rows)
    return made
