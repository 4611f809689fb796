# Word overlap stands in for entailment labels.
extends: paper
subspaces:
  semantics:
    criterion: overlap
