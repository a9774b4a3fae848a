"""A user's file as text."""

from pathlib import Path

from charset_normalizer import from_bytes

from .errors import InputError

MAX_BYTES = 50_000_000


def read_text(path: Path) -> str:
    """The text of a file in one of the encodings that editors and spreadsheets save in."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB.")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise InputError(
            f"{path} is not text. Save it as UTF-8, or from a spreadsheet as CSV UTF-8."
        )
    return str(text)
