# For the built-in grammar corpus: a narrow network that learns it in a minute or two.
extends: paper
subspaces:
  semantics:
    encoder: {embedding_size: 32, hidden_size: 64}
    # Without the sentence whose roles are swapped as a heavy negative, the code keeps word order
    # instead of roles, and half of all transfers say that the wrong animal acts.
    mined_negative: true
    negatives: 2
    margin: 0.4
    weight: 100
    kl_weight: 0.1
  syntax:
    encoder: {embedding_size: 32, hidden_size: 64}
    mining: {alike: 0, unlike: 1}  # sentences of one structure have the very same tree
    weight: 10
    compare: samples
decoder:
  embedding_size: 32
  word_dropout: 0
training:
  max_steps: 2400
  batch_size: 64
  learning_rate: 0.004
  kl_anneal_steps: 900
  validate_every: 600
