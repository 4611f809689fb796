"""The attribute editor, which works in any language and keeps most of the source's words in order."""
