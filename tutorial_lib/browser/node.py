"""Finds Node.js and npm: the machine's if they will do, and otherwise a copy in the cache."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ..models.cache import cache_folder
from . import fetch_node
from .steps import RuntimeUnavailableError, run_step

OLDEST_VERSION = 26
IF_THE_FETCH_FAILS = (
    f"Check the network and try again, or install Node.js {OLDEST_VERSION} or later, with npm."
)


@dataclass(frozen=True)
class Node:
    """The two programs, and the PATH that they were found on."""

    node: str
    npm: str
    search_path: str

    @property
    def environment(self) -> dict[str, str]:
        """Run either program with this, since npm looks for `node` on the PATH."""
        return os.environ | {"PATH": self.search_path}


def ensure_node() -> Node:
    """A Node that is new enough, fetched first if need be."""
    return _node_on(os.environ.get("PATH", "")) or _cached_node()


def install_packages(folder: Path) -> None:
    """Install what the folder's package.json names, and run none of the packages' scripts."""
    node = ensure_node()
    command = [node.npm, "install", "--ignore-scripts", "--no-audit", "--no-fund"]
    run_step("npm install", command, folder, node.environment)


def _cached_node() -> Node:
    folder = cache_folder() / "toolcourse-node"
    if not fetch_node.is_fetched(folder):
        _fetch_into(folder)
    # Conda puts programs in the first of these on Linux and macOS, and in the others on Windows.
    program_folders = [folder / "bin", folder, folder / "Library" / "bin"]
    search_path = os.pathsep.join([*map(str, program_folders), *os.get_exec_path()])
    if node := _node_on(search_path):
        return node
    raise RuntimeUnavailableError(
        f"The Node.js in {folder} does not run. Delete that folder to fetch it again, "
        f"or install Node.js {OLDEST_VERSION} or later, with npm."
    )


def _fetch_into(folder: Path) -> None:
    print("Fetching Node.js from conda-forge, once...", file=sys.stderr)
    channel = os.environ.get("TOOLCOURSE_CONDA_MIRROR") or "conda-forge"
    # -P keeps the folders beside the script from hiding Python's own modules.
    command = [sys.executable, "-P", fetch_node.__file__, str(folder), channel]
    run_step("Fetching Node.js", command, folder.parent, advice=IF_THE_FETCH_FAILS)


def _node_on(search_path: str) -> Node | None:
    node, npm = shutil.which("node", path=search_path), shutil.which("npm", path=search_path)
    if node and npm and _major_version(node) >= OLDEST_VERSION:
        return Node(node, npm, search_path)
    return None


def _major_version(node: str) -> int:
    """0 if the program does not work, like a version manager's `node` with no version chosen."""
    try:
        answer = subprocess.run([node, "--version"], capture_output=True, timeout=60).stdout
    except OSError, subprocess.TimeoutExpired:
        return 0
    version = re.match(rb"v(\d+)\.", answer)
    return int(version[1]) if version else 0
