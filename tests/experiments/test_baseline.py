import numpy as np
import torch

from benchmarks.baseline import PlainLearner
from polarized_vae.recipes import resolve_config
from polarized_vae.training.dataset import prepare
from polarized_vae.training.loop import new_network


def test_the_benchmarks_baseline_computes_the_same_model(small_grammar):
    config = resolve_config("demo", settings=["decoder.word_dropout=0"])
    dataset = prepare(small_grammar.train, small_grammar.dev, [], config)
    network, anchors = new_network(dataset, config).eval(), np.arange(0, 500, 23)
    plain, inputs = (
        PlainLearner(network, dataset.train, config, pack=True),
        dataset.train.inputs.select(anchors),
    )
    subspace, codes = network.by_name["syntax"], torch.randn(len(anchors), 80)
    torch.testing.assert_close(plain.encode(subspace, anchors), tuple(subspace(inputs)))
    ours = network.decoder(codes, inputs, np.random.default_rng(0))
    torch.testing.assert_close(plain.reconstruction(codes, anchors), ours)
