"""Finding positives and negatives at scale."""
