"""The classes and helpers that criteria are built from."""
