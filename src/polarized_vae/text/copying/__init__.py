"""The small English model, whose decoder copies the source's words by their parsed roles."""
