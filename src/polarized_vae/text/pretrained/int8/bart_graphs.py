"""BART as three graphs: its encoder, the keys and values of a memory, and one step of its decoder."""

import numpy as np
import torch
from torch import Tensor

from polarized_vae.text.pretrained.backbone import Backbone
from polarized_vae.text.pretrained.int8.graph import Graph

_EPSILON = 1e-5


def encoder(backbone: Backbone) -> np.ndarray:
    graph, config = Graph(), backbone.checkpoint.config
    states = _embedded(graph, backbone, "encoder", 1, "tokens")
    for depth in range(config["encoder_layers"]):
        layer = f"encoder.layers.{depth}"
        projected = _projected(graph, backbone, layer, states)
        (attended,) = graph.attention(*projected, heads=config["encoder_attention_heads"])
        states = _after_attention(graph, backbone, f"{layer}.self_attn", states, attended)
        states = _feed_forward(graph, backbone, layer, states)
    return graph.serialized(states)


def memory(backbone: Backbone) -> np.ndarray:
    """For each vector, every decoder layer's key and value, side by side."""
    graph, config = Graph(), backbone.checkpoint.config
    layers = range(config["decoder_layers"])
    names = [f"decoder.layers.{depth}.encoder_attn.{part}_proj" for depth in layers for part in "kv"]
    states = graph.input("states", "tokens", config["d_model"])
    return graph.serialized(graph.linear(states, *_joined(backbone, names)))


def step(backbone: Backbone, writable: list[int]) -> np.ndarray:
    """The logits of the `writable` tokens and then of the `extra` ones, and each layer's keys and values."""
    graph, config = Graph(), backbone.checkpoint.config
    heads, width = config["decoder_attention_heads"], config["d_model"]
    states, caches = _embedded(graph, backbone, "decoder", "rows", 1), []
    real = graph.input("real", "rows", "tokens", dtype=np.int32)
    for depth in range(config["decoder_layers"]):
        layer, own = f"decoder.layers.{depth}", (2 * depth, 2 * depth + 1)
        past = [graph.input(f"past{at}", "rows", heads, "steps", width // heads) for at in own]
        source = [graph.input(f"memory{at}", "rows", heads, "tokens", width // heads) for at in own]
        projected = _projected(graph, backbone, layer, states)
        attended, *present = graph.attention(*projected, "", "", "", *past, heads=heads, outputs=3)
        states = _after_attention(graph, backbone, f"{layer}.self_attn", states, attended)
        query = graph.linear(states, *backbone.merged(f"{layer}.encoder_attn.q_proj"))
        (attended,) = graph.attention(query, *source, "", real, heads=heads)
        states = _after_attention(graph, backbone, f"{layer}.encoder_attn", states, attended)
        states = _feed_forward(graph, backbone, layer, states)
        caches += present
    states = graph.op("Squeeze", states, [1])
    common = graph.linear(states, backbone.checkpoint.table[writable])
    extra = graph.op("MatMul", states, graph.input("extra", width, "extras"))
    return graph.serialized(graph.op("Concat", common, extra, axis=1), *caches)


def _embedded(graph: Graph, backbone: Backbone, stack: str, *shape: int | str) -> str:
    """The input is the sum of the tokens' and the positions' embeddings."""
    embedded = graph.input("embedded", *shape, backbone.checkpoint.config["d_model"])
    return graph.op("LayerNormalization", embedded, *backbone.merged(f"{stack}.layernorm_embedding"))


def _projected(graph: Graph, backbone: Backbone, layer: str, states: str) -> list[str]:
    names = [f"{layer}.self_attn.{part}_proj" for part in "qkv"]
    return graph.split(graph.linear(states, *_joined(backbone, names)), 3)


def _after_attention(graph: Graph, backbone: Backbone, name: str, states: str, attended: str) -> str:
    change = graph.linear(attended, *backbone.merged(f"{name}.out_proj"))
    return graph.residual_norm(states, change, *backbone.merged(f"{name}_layer_norm"), _EPSILON)


def _feed_forward(graph: Graph, backbone: Backbone, layer: str, states: str) -> str:
    hidden = graph.op("Gelu", graph.linear(states, *backbone.merged(f"{layer}.fc1")))
    change = graph.linear(hidden, *backbone.merged(f"{layer}.fc2"))
    return graph.residual_norm(states, change, *backbone.merged(f"{layer}.final_layer_norm"), _EPSILON)


def _joined(backbone: Backbone, names: list[str]) -> tuple[Tensor, Tensor]:
    weights, biases = zip(*map(backbone.merged, names), strict=True)
    return torch.cat(weights), torch.cat(biases)
