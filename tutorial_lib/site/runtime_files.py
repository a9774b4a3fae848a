"""Adds what runs cells to a site whose pages are written."""

import re
import shutil
from pathlib import Path

from ..browser.library_bytecode import library_bytecode
from ..lessons.paths import source_files
from .notices import NOTICES_FILE, notices_text

ONLY_FOR_ASK = re.compile(r"tutorial_lib/(ask/[a-z_]+|browser/in_page/ask)(?<!__init__)\.py")
"""No cell needs these, so the page fetches and compiles them when it imports them."""


def add_runtime(site: Path, runtime: Path) -> None:
    """Add the runtime, the library's bytecode, and the notices that cover it."""
    shutil.copytree(runtime, site / "assets" / runtime.name, dirs_exist_ok=True)
    for library in site.glob("assets/course-*/library"):
        bytecode = library_bytecode(_modules_to_compile(library))
        library.with_name("library.zst").write_bytes(bytecode)
    (site / NOTICES_FILE).write_bytes(notices_text(runtime).encode())


def _modules_to_compile(library: Path) -> dict[str, bytes]:
    files = {name.removesuffix(".txt"): path for name, path in source_files(library).items()}
    return {
        name: path.read_bytes()
        for name, path in files.items()
        if name.endswith(".py") and not ONLY_FOR_ASK.fullmatch(name)
    }
