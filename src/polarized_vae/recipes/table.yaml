# The default for a table of numbers. See docs/tables.md.
extends: vectors
medium: table
by_criterion:
  default: {from_positive: 1}  # a code then holds only its criterion, and a transfer changes only that
training: {min_steps: 1500, validate_every: 100}
