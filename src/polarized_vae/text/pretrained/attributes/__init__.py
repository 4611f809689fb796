"""Editing a labelled attribute of English text: mask the words that mark it, and refill them."""
