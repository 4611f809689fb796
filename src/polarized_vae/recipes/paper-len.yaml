# Sentence length stands in for trees.
extends: paper
subspaces:
  syntax:
    criterion: length
    mining: {alike: null, unlike: null}
