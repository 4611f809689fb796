# Adapters on a pretrained encoder-decoder, trained on pairs of a sentence and a rewrite of it.
subspaces:
  semantics:
    size: 400
    encoder: {kind: sentence, hidden_size: 64, direct: true}
    criterion: pairs
    loss: infonce
    mined_negative: true
    temperature: 0.1
    weight: 2
    kl_weight: 0.0005
    from_positive: 1
    memory: {dropout: 0.1}
  syntax:
    size: 64
    encoder: {kind: gru, embedding_size: 48, hidden_size: 96}
    criterion: tree
    mining: {depth: 4, alike: 8, unlike: 9}
    loss: infonce
    weight: 2
    kl_weight: 0.01
    from_positive: 0.5
decoder:
  kind: pretrained
pretrained:
  rank: 32
training:
  epochs: 2
  batch_size: 32
  learning_rate: 0.001
  final_learning_rate: 0.00005
  kl_anneal_steps: 300
  validate_every: 250
  dev_examples: 512
