# The default for vectors. docs/media.md says what to change, and when.
medium: vectors
subspaces:
  rest: &rest
    size: 16
    encoder: {kind: mlp, hidden_size: 256}
    kl_weight: 1
by_criterion:
  none:
    <<: *rest
    independence: 100
  default:
    <<: *rest
    loss: infonce
    temperature: 0.1
    weight: 10
    kl_weight: 0.1
    from_positive: 0.5
decoder: {kind: mlp, hidden_size: 256, dropout: 0}
erasure: {}
training:
  epochs: 20
  min_steps: 3000
  batch_size: 64
  learning_rate: 0.002
  final_learning_rate: 0.00005
  kl_anneal_steps: 300
  precision: fp32
