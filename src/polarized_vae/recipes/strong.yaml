# The default for English text. experiments/english/README.md says what each part buys.
subspaces:
  semantics:
    size: 64
    encoder: {kind: bag, embedding_size: 64}
    criterion: meaning
    loss: infonce
    weight: 2
    kl_weight: 0.03
    from_positive: 0.7
    memory: {}
  syntax:
    size: 48
    encoder: {kind: structure, embedding_size: 48, hidden_size: 96}
    criterion: tree
    mining: {alike: 4, unlike: 6}
    loss: infonce
    weight: 1
    kl_weight: 0.05
    from_positive: 0.3
    multitask: {word_position: 0.3}
text:
  vocabulary_size: 8000
decoder:
  embedding_size: 128
  hidden_size: 256
  dropout: 0
  code_dropout: 0.2
  max_words: 120
training:
  epochs: 4
  min_steps: 2000
  balance_constructions: true
  learning_rate: 0.003
  final_learning_rate: 0.0001
  kl_anneal_steps: 500
