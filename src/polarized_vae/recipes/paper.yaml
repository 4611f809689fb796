# The paper's default model: entailment shapes semantics, and tree edit distance shapes syntax.
subspaces:
  semantics:
    size: 64
    criterion: entailment
  syntax:
    size: 16
    criterion: tree
