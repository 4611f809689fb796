"""How much a file may hold. Each limit is far above real data, and stops a small file from filling memory."""

from pathlib import Path

from polarized_vae.support.errors import InputError

MAX_LINE_LENGTH = 100_000  # characters in a line, a CSV row or a cell
MAX_ROW_LINES = 1_000  # lines in one CSV row
MAX_COLUMNS = 2_000
MAX_PACKING = 100  # unpacked size over packed size; text packs 3 to 15 times
ALWAYS_UNPACKED = 10_000_000  # bytes

TOO_LONG = f"over the limit of {MAX_LINE_LENGTH:,} characters."


def unpacked_limit(path: Path) -> int:
    return max(ALWAYS_UNPACKED, MAX_PACKING * path.stat().st_size)


def packed_too_tightly(path: Path) -> InputError:
    return InputError(
        f"{path} unpacks to over {MAX_PACKING} times its size, which is the limit. "
        "If its content is meant, save it uncompressed, such as in a plain .csv or .npy file."
    )
