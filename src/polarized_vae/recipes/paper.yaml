# The paper's default model: entailment shapes semantics, and tree edit distance shapes syntax.
# The network and the loss are the paper's. What it leaves open was chosen on SNLI dev:
# see experiments/paper/README.md.
subspaces:
  semantics:
    size: 64
    criterion: entailment
    weight: 200
    negatives_from: nearest
    compare: samples
  syntax:
    size: 16
    criterion: tree
    mining: {alike: 4, unlike: 6}
    weight: 100
    negatives_from: nearest
decoder:
  dropout: 0.1
  word_dropout: 0.3
training:
  kl_anneal_steps: 1500
