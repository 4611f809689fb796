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


SOURCES = [*TEXTS, "", "Two women are carrying a red ladder across the street."]
EXEMPLARS = [
    "The ball is kicked by a boy.",
    "There is a man on the roof.",
    "A girl reads a book.",
    "It rains.",
    "In the park, a dog is running.",
]


def ranked_answers(model):
    """What ranking, steering and blending give. These stand in tests/fixtures/models/ranked/NAME.json."""
    exemplars = {model.subspaces[-1]: EXEMPLARS}
    texts = {
        "transfer": model.transfer(SOURCES, **exemplars),
        "half way": model.transfer(SOURCES, strength=0.5, **exemplars),
        "beam": model.transfer(SOURCES, decoding=Decoding(beam=3), **exemplars),
        "reconstruct": model.reconstruct(SOURCES),
        "interpolate": model.interpolate(*TEXTS[:2], steps=3),
        "blend": [model.blend(*TEXTS[:2], {model.subspaces[-1]: 0.7})],
        "sample": model.sample(2, decoding=Decoding(seed=0)),
    }
    candidates = {"transfer": model.candidates(SOURCES, count=3, **exemplars)}
    for name, values in model.values.items():
        for value, strength in ((values[0], 1), (values[-1], 2)):
            key, steering = f"{name} to {value}", {"to": {name: value}, "strength": strength}
            texts[key] = model.transfer(SOURCES, **steering)
            candidates[key] = model.candidates(SOURCES, count=3, **steering)
    if any(subspace.encoder.kind == "structure" for subspace in model.config.subspaces.values()):
        candidates["paraphrase"] = model.paraphrase(SOURCES, count=3)
        candidates["template"] = model.paraphrase(SOURCES[:2], count=2, template="(S (NP) (VP) (.))")
        candidates["meaning"] = model.paraphrase(SOURCES[:2], count=2, decoding=Decoding(meaning_weight=3))
    return {
        "texts": texts,
        "candidates": {
            key: [[list(candidate[:5]) for candidate in own] for own in found]
            for key, found in candidates.items()
        },
    }
