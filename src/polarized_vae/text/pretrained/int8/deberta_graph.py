"""DeBERTa v3's encoder as a graph, for one sequence at a time."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from polarized_vae.text.pretrained.backbone import Backbone
from polarized_vae.text.pretrained.int8.graph import Graph


def encoder(backbone: Backbone, marked_layer: int) -> np.ndarray:
    """`marks` join the states before `marked_layer`. `window` is the range of relative positions in use."""
    graph, config = Graph(), backbone.checkpoint.config
    width, epsilon = config["hidden_size"], config["layer_norm_eps"]
    embedded, marks = (graph.input(name, 1, "tokens", width) for name in ("embedded", "marks"))
    window = graph.split(graph.input("window", 2, dtype=np.int64), 2)
    heads = config["num_attention_heads"]
    distances = graph.input("distances", heads, "tokens", "tokens", dtype=np.int32)
    table = backbone.checkpoint.weights["encoder.rel_embeddings.weight"].float()
    table = functional.layer_norm(table, [width], *backbone.merged("encoder.LayerNorm"), epsilon)
    states = graph.op(
        "LayerNormalization", embedded, *backbone.merged("embeddings.LayerNorm"), epsilon=epsilon
    )
    for depth in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{depth}"
        states = graph.op("Add", states, marks) if depth == marked_layer else states
        attended = _attention(graph, backbone, f"{layer}.attention.self", states, table, window, distances)
        change = graph.linear(attended, *backbone.merged(f"{layer}.attention.output.dense"))
        states = graph.residual_norm(
            states, change, *backbone.merged(f"{layer}.attention.output.LayerNorm"), epsilon
        )
        hidden = graph.op("Gelu", graph.linear(states, *backbone.merged(f"{layer}.intermediate.dense")))
        change = graph.linear(hidden, *backbone.merged(f"{layer}.output.dense"))
        states = graph.residual_norm(states, change, *backbone.merged(f"{layer}.output.LayerNorm"), epsilon)
    return graph.serialized(states)


def _attention(
    graph: Graph, backbone: Backbone, name: str, states: str, table: Tensor, window: list[str], distances: str
) -> str:
    """Scores are the sum of three: content to content, content to position, and position to content."""
    heads = backbone.checkpoint.config["num_attention_heads"]
    size = table.shape[1] // heads
    query, key, value = (backbone.merged(f"{name}.{part}_proj") for part in ("query", "key", "value"))
    query = (query[0] / (3 * size) ** 0.5, query[1] / (3 * size) ** 0.5)

    def by_head(layer: tuple[Tensor, Tensor]) -> str:
        """[heads, tokens, size]."""
        projected = graph.op("Reshape", graph.linear(states, *layer), [-1, heads, size])
        return graph.op("Transpose", projected, perm=[1, 0, 2])

    def to_positions(content: str, layer: tuple[Tensor, Tensor], index: str) -> str:
        positions = functional.linear(table, *layer).view(-1, heads, size).permute(1, 2, 0).contiguous()
        scores = graph.op("MatMul", content, graph.op("Slice", positions, *window, [2]))
        return graph.op("GatherElements", scores, index, axis=2)

    def transposed(matrices: str) -> str:
        return graph.op("Transpose", matrices, perm=[0, 2, 1])

    queries, keys = by_head(query), by_head(key)
    scores = graph.op(
        "Sum",
        graph.op("MatMul", queries, transposed(keys)),
        to_positions(queries, key, distances),
        transposed(to_positions(keys, query, transposed(distances))),
    )
    attended = graph.op("MatMul", graph.op("Softmax", scores), by_head(value))
    return graph.op("Reshape", graph.op("Transpose", attended, perm=[1, 0, 2]), [1, -1, heads * size])
