"""A file of recorded embeddings, so that known texts need no model."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path

from ..recording import RecordingError
from .about import DIMENSIONS, NAME, REVISION

FORMAT = "toolcourse-vectors"
VERSION = 1
ABOUT = {"model": NAME, "revision": REVISION}


def write_vectors(path: Path, packed: Mapping[str, bytes]) -> None:
    """Store each text with its packed vector, one to a line."""
    vectors = {text: base64.b64encode(packed[text]).decode() for text in sorted(packed)}
    stored = {"format": FORMAT, "version": VERSION, "about": ABOUT, "vectors": vectors}
    path.write_text(json.dumps(stored, indent=0) + "\n", "utf-8", newline="\n")


def read_vectors(path: Path) -> dict[str, bytes]:
    """Each text's packed vector."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError("another format")
        if stored["version"] != VERSION:
            raise RecordingError(f"{path} is in a newer format. Upgrade toolcourse to read it.")
        if stored["about"] != ABOUT:
            # Two models' vectors cannot be compared with each other.
            raise RecordingError(f"{path} was made by another model. Delete it, and record again.")
        packed = {text: base64.b64decode(code) for text, code in stored["vectors"].items()}
        if any(len(vector) != DIMENSIONS for vector in packed.values()):
            raise ValueError("a vector of another size")
    except ValueError, LookupError, TypeError, AttributeError:
        raise RecordingError(f"{path} is damaged, or is not a file of vectors.") from None
    return packed
