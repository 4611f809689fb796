"""Linear subspaces of a frozen pretrained encoder, or of vectors, with no decoder."""
