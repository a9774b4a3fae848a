"""Installs conda-forge's Node.js into a folder: `python fetch_node.py FOLDER CHANNEL`.

This is a program of its own, so that Ctrl+C or a time limit can end the download.
"""

import asyncio
import shutil
import sys
from pathlib import Path

from filelock import FileLock

PACKAGE = "nodejs 26.*"
FINISHED = "finished.txt"
"""Written last. A conda package records where it is, so it cannot be renamed into place."""


def is_fetched(folder: Path) -> bool:
    """Whether the folder holds the whole of the release that we want."""
    return (folder / FINISHED).exists() and (folder / FINISHED).read_text("utf-8") == PACKAGE


def fetch_once(folder: Path, channel: str) -> None:
    with FileLock(folder.with_suffix(".lock")):
        if is_fetched(folder):
            return
        if folder.exists():  # It holds an older release, or an interrupted download.
            shutil.rmtree(folder)
        downloads = folder / "downloads"
        downloads.mkdir(parents=True)
        asyncio.run(_install(folder, channel, downloads))
        shutil.rmtree(downloads, ignore_errors=True)
        (folder / FINISHED).write_text(PACKAGE, "utf-8")


async def _install(folder: Path, channel: str, downloads: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    packages = await solve(
        [channel],
        [PACKAGE],
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(
        packages,
        folder,
        cache_dir=downloads / "packages",
        execute_link_scripts=False,
        show_progress=False,
    )


if __name__ == "__main__":
    try:
        fetch_once(Path(sys.argv[1]), sys.argv[2])
    except Exception as error:  # Rattler's errors have no base class of their own.
        sys.exit(str(error))
