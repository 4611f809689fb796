# Needs neither labels nor trees.
extends: paper-wo
subspaces:
  syntax:
    criterion: length
    mining: {alike: 0, unlike: 2}
