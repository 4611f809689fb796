"""What a stored model is asked. Its answers stand beside it, in tests/fixtures/models/NAME.json."""

import numpy as np

from polarized_vae import Decoding

TEXTS = ["The dog chases the cat.", "The soup was awful.", "There is a fox following Émile."]


def examples(model):
    waves = np.sin(np.arange(3 * 48 * 20).reshape(3, -1) * np.array([[0.1], [0.4], [0.9]]))
    return {
        "text": TEXTS,
        "vectors": list(waves[:, :6]),
        "images": list(waves[:, : 8 * 8 * 3].reshape(3, 8, 8, 3) ** 2),
        "audio": list(0.3 * waves),
    }[model.medium]


def answers(model):
    own, plain = examples(model), Decoding(rank=False)
    outputs = model.transfer(own, decoding=plain, **{model.subspaces[-1]: own[::-1]})
    for name, values in model.values.items():
        outputs += model.transfer(own, to={name: values[-1]}, decoding=plain)
    if model.medium == "audio":  # the phases that are found for a sound vary with the processor
        outputs = [np.array([len(output) / model.sample_rate, output.std()]) for output in outputs]
    return {
        "values": {name: list(values) for name, values in model.values.items()},
        "codes": {name: codes.astype(float).round(5).tolist() for name, codes in model.encode(own).items()},
        "outputs": [
            own if isinstance(own, str) else own.astype(float).round(4).ravel().tolist() for own in outputs
        ],
    }
