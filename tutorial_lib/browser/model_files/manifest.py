"""Split the model's files into parts, and list them in the manifest that the page reads."""

import gzip
import hashlib
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

MODEL_FOLDER = "assets/model"
"""Where the manifest and the parts are in a site."""

MANIFEST = "manifest.json"
VERSION = 1
PART_BYTES = 16 * 2**20
"""Some file hosts refuse a file of 25 MiB."""

DOWNLOAD_BYTES = 368_000_000
"""About what the parts add up to. The page states this until they exist."""


def manifest_text(state: str, **details: Any) -> str:
    """The page's side of this format is `Manifest`, in model/types.d.ts."""
    return json.dumps({"version": VERSION, "state": state, **details})


def write_parts(source: Path, target: Path, *, compress: bool) -> dict[str, Any]:
    """Write a file as parts that are named for their digests. Return its entry in the manifest."""
    parts = []
    with io.BytesIO(_compressed(source)) if compress else source.open("rb") as file:
        while part := file.read(PART_BYTES):
            sha256 = hashlib.sha256(part).hexdigest()
            (target / f"{sha256}.bin").write_bytes(part)
            parts.append({"sha256": sha256, "bytes": len(part)})
    return {"gzip": compress, "parts": parts}


def is_intact(folder: Path) -> bool:
    """Whether the folder holds a manifest, and every part that it lists, undamaged."""
    try:
        files = json.loads((folder / MANIFEST).read_bytes())["files"].values()
        return all(_matches(folder, part) for file in files for part in file["parts"])
    except OSError, ValueError, LookupError:
        return False


def _matches(folder: Path, part: Mapping[str, str]) -> bool:
    contents = (folder / f"{part['sha256']}.bin").read_bytes()
    return hashlib.sha256(contents).hexdigest() == part["sha256"]


def _compressed(source: Path) -> bytes:
    return gzip.compress(source.read_bytes(), compresslevel=6, mtime=0)
