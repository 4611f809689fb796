# Needs neither labels nor trees.
extends: paper-len
subspaces:
  semantics:
    criterion: overlap
