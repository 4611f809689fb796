from itertools import product

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from polarized_vae import PolarizedVAE, train
from polarized_vae.text.pretrained.check import Check

_PARTS = (("cook", "nurse", "pilot", "baker"), ("called", "helped", "watched"), ("guest", "child", "driver"))
PAIRS = [
    {"sentence1": f"The {who} {did} the {whom}.", "sentence2": rewrite, "label": "1", "form": form}
    for who, did, whom in product(*_PARTS)
    for form, rewrite in {
        "passive": f"The {whom} was {did} by the {who}.",
        "cleft": f"It was the {who} who {did} the {whom}.",
    }.items()
]
ROWS = [
    {"text": f"The {who} {did} the {whom}.", "action": did, "stars": str(1 + 2 * len(did) % 5)}
    for who, did, whom in product(*_PARTS)
]
SUBSPACES = ["content=none", "action=label:action"]


def _save(model, folder):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=alphabet,
        show_progress=False,
    )
    tokenizer.train_from_iterator([f" {pair['sentence2']}" for pair in PAIRS], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


@pytest.fixture(scope="session")
def pairs():
    return PAIRS


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    from transformers import BartConfig, BartModel

    torch.manual_seed(0)
    stack = {"layers": 1, "attention_heads": 4, "ffn_dim": 64}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in stack.items()}
    return _save(
        BartModel(BartConfig(vocab_size=400, d_model=64, init_std=0.15, **sizes)),
        tmp_path_factory.mktemp("bart"),
    )


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    from transformers import T5Config, T5ForConditionalGeneration

    config = T5Config(
        vocab_size=400, d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=4, decoder_start_token_id=1
    )
    return _save(T5ForConditionalGeneration(config), tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=400,
        hidden_size=32,
        pooler_hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=4,
        num_attention_heads=2,
        num_labels=3,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=32,
        max_position_embeddings=64,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
    )
    return _save(DebertaV2ForSequenceClassification(config), tmp_path_factory.mktemp("deberta"))


@pytest.fixture(scope="session")
def train_tiny(tiny_bart, tiny_deberta, tmp_path_factory):
    """Its check is untrained, and by default lets everything through."""
    torch.manual_seed(0)
    check, file = Check(tiny_deberta), tmp_path_factory.mktemp("check") / "check.safetensors"
    check.threshold = 0.0
    file.write_bytes(check.to_bytes())
    narrow = {"kind": "gru", "direct": False, "embedding_size": 16, "hidden_size": 16}
    usual = {
        "pretrained": {"backbone": tiny_bart, "check": str(file), "rank": 16},
        "subspaces.*.encoder": narrow,
        "subspaces.*.size": 16,
        "subspaces.syntax": {"criterion": "length", "mining": {"depth": None, "alike": 0, "unlike": 1}},
        "training": {"learning_rate": 0.01, "batch_size": 36, "precision": "fp32", "validate_every": 1000},
    }

    def run(settings=None, **arguments):
        arguments = {"max_steps": 2, "device": "cpu", "verbose": False} | arguments
        return train(
            PAIRS[4:], dev=PAIRS[:4], recipe="pretrained", settings=usual | (settings or {}), **arguments
        )

    return run


@pytest.fixture(scope="session")
def tiny_folder(train_tiny, tmp_path_factory):
    train_tiny(max_steps=500, out=(folder := tmp_path_factory.mktemp("tiny")))
    return folder


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return PolarizedVAE.from_pretrained(tiny_folder, device="cpu")


@pytest.fixture(scope="session")
def train_editor(tiny_deberta, tmp_path_factory):
    (check := tmp_path_factory.mktemp("check") / "check.safetensors").write_bytes(
        Check(tiny_deberta).to_bytes()
    )

    def run(backbone, subspaces=SUBSPACES, rows=ROWS, minimal_pairs=False, validate_every=500, **arguments):
        training = {"learning_rate": 0.01, "batch_size": 34, "precision": "fp32"}
        pretrained = {"rank": 16, "check": str(check), "minimal_pairs": minimal_pairs}
        return train(
            rows[2:],
            dev=rows[:2],
            recipe="pretrained",
            subspaces=subspaces,
            backbone=backbone,
            settings={"pretrained": pretrained, "training": training | {"validate_every": validate_every}},
            **{"max_steps": 1, "device": "cpu", "verbose": False} | arguments,
        )

    return run
