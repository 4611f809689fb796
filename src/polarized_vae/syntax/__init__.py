"""Constituency trees, the edit distance between them, and a parser that makes them."""
