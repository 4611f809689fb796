# Word overlap stands in for entailment labels. The paper measures it by BLEU, which is the criterion
# `overlap`, but outputs then keep the text's tree: see experiments/paper/README.md.
extends: paper
subspaces:
  semantics:
    criterion: keywords
    mining: {positives: 2}
  syntax:
    weight: 12
    compare: samples
