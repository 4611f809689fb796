# What `pretrained` becomes when a subspace has labels or values: the backbone refills the words that mark them.
subspaces:
  content: &content
    size: 64
    encoder: {kind: pooled}
    criterion: overlap
    loss: infonce
    weight: 1
    kl_weight: 0.01
    memory: {dropout: 0.03, hide_words: 0.03}
by_criterion:
  meaning: *content
  entailment: *content
  overlap: *content
  keywords: *content
  pairs: *content
  score: *content
  embedding: *content
  none: *content
  length: &form
    size: 8
    encoder: {kind: gru, embedding_size: 16, hidden_size: 16}
    mining: {alike: 0, unlike: 1}
    loss: infonce
    weight: 2
    kl_weight: 0.02
  tree:
    <<: *form
    size: 32
    encoder: {kind: gru, embedding_size: 48, hidden_size: 64}
    mining: {alike: 4, unlike: 6}
  default:
    size: 8
    encoder: {kind: pooled}
    loss: infonce
    temperature: 0.2
    weight: 4
    kl_weight: 0.02
    from_positive: 1
decoder:
  kind: infiller
pretrained:
  rank: 32
training:
  epochs: 1
  batch_size: 16
  learning_rate: 0.001
  final_learning_rate: 0.00002
  kl_anneal_steps: 100
  validate_every: 500
  dev_examples: 256
by_size:
  5000:
    training: {epochs: 2, min_steps: 150, max_minutes: 27}
