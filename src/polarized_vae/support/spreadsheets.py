"""Text in a file that a spreadsheet may open."""

# Some spreadsheets skip leading space, and East Asian ones take the full-width signs too.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def as_text(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet might run it as a formula."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{cell}" if risky else cell
