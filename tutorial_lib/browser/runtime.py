"""Fetches and packs what runs cells in the page: Pyodide, wheels and the editor."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from ..lessons.paths import BROWSER, digest, source_files
from ..models.cache import cache_folder
from .node import ensure_node, install_packages
from .steps import run_step

TOOLCHAIN = BROWSER / "toolchain"
PAGE_PYTHON = "3.14"
WASM_WHEELS = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", PAGE_PYTHON]


def runtime_folder() -> Path:
    """Where the runtime is, or will be. Its name changes whenever the toolchain does."""
    recipe = digest(path.read_bytes() for path in source_files(TOOLCHAIN).values())
    return cache_folder() / f"runtime-{recipe}"


def ensure_runtime() -> Path:
    """The cached runtime, made first if need be."""
    return _fill_cache(_make)


def start_making_runtime() -> Future[Path]:
    """Run `ensure_runtime` in a thread, so that a site can be built meanwhile."""
    pool = ThreadPoolExecutor()
    making = pool.submit(ensure_runtime)
    pool.shutdown(wait=False)
    return making


def adopt_runtime(files: Mapping[str, Path]) -> None:
    """Fill the cache from a built site's copy of the runtime, given its files by name."""

    def copy_into(work: Path) -> Path:
        for name, source in files.items():
            copy = work / "runtime" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        return work / "runtime"

    _fill_cache(copy_into)


def runtimes_in(site: Path) -> list[Path]:
    """The runtime folders in a built site. Without one, its cells do not run."""
    return [python.parent for python in site.glob("assets/runtime-*/pyodide.asm.wasm")]


def _fill_cache(make: Callable[[Path], Path]) -> Path:
    """`make` works in a temporary folder, so the cache never holds half a runtime."""
    folder = runtime_folder()
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=folder.parent) as work:
                make(Path(work)).rename(folder)
    return folder


def _make(work: Path) -> Path:
    shutil.copytree(TOOLCHAIN, work, dirs_exist_ok=True)
    node = ensure_node()
    with ThreadPoolExecutor() as pool:
        downloading = pool.submit(_download_wheels, work)
        install_packages(work)
        downloading.result()
    run_step("Packing", [node.node, "build.mjs"], work, node.environment, advice="Try again.")
    return work / "runtime"


def _download_wheels(work: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check"]
    wheels = ["--only-binary=:all:", "--no-deps", *WASM_WHEELS, "-r", "requirements.txt"]
    run_step("pip download", [*pip, *wheels, "--dest", "wheels"], work)
