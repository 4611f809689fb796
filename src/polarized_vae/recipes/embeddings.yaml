# Linear subspaces of a frozen encoder's vectors, or of your own, with no decoder. See docs/embeddings.md.
subspaces:
  rest: &rest
    size: 384
    encoder: {kind: linear}
    kl_weight: 0
by_criterion:
  none: *rest
  default: &similar
    <<: *rest
    loss: infonce
    temperature: 0.05
    weight: 1
  label: &attribute
    <<: *similar
    size: 32
    temperature: 0.2
  value: *attribute
  length: *attribute
decoder: {kind: none}
embeddings: {}
erasure: {}
text: {max_words: 4096}
by_medium:
  text: {embeddings.backbone: sentence-transformers/all-MiniLM-L6-v2}
  images: {medium: images, embeddings.backbone: facebook/dinov2-small}
  audio: {medium: audio}
  vectors: {medium: vectors}
  table: {medium: table}
training:
  epochs: 10
  min_steps: 1000
  batch_size: 128
  learning_rate: 0.0003
  final_learning_rate: 0.00005
  kl_anneal_steps: 0
  validate_every: 100
  patience: 3
  precision: fp32
