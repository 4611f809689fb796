"""Whether a model is any good: a few figures on held-out data, each beside that of doing nothing."""
