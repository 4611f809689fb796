# For the built-in grammar corpus, where sentences of one structure have the very same tree.
extends: paper
subspaces:
  syntax:
    mining: {alike: 0, unlike: 1}
decoder:
  dropout: 0.1
training:
  max_steps: 1000
  kl_anneal_steps: 500
  validate_every: 250
