# The paper's baseline: the same network, with no proximity loss.
extends: paper
subspaces:
  semantics:
    weight: 0
  syntax:
    weight: 0
