"""Compiles the library when the site is built, which saves the page from doing so at each start."""

import json
import sys
import tempfile
from pathlib import Path

from .node import ensure_node
from .runtime import TOOLCHAIN
from .steps import RuntimeUnavailableError, run_step


def library_bytecode(sources: dict[str, str], runtime: Path) -> bytes:
    """What the page loads as library.zst. If it is empty, the page compiles the source itself."""
    try:
        return _compile(sources, runtime)
    except RuntimeUnavailableError as error:
        print(f"Python in the page will start a little later. {error}", file=sys.stderr)
        return b""


def _compile(sources: dict[str, str], runtime: Path) -> bytes:
    command: list[str | Path] = [ensure_node().node, TOOLCHAIN / "compile-library.mjs", runtime]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "library.json").write_text(json.dumps(sources), "utf-8")
        run_step("Compiling the library", command, work, advice="Look for a syntax error.")
        return (work / "library.zst").read_bytes()
