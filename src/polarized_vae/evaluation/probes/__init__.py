"""Small supervised models that predict an attribute from a code or from an output."""
