"""Text models on a pretrained encoder-decoder: backbone, adapters, decoding and the learned check."""
