"""Build the site into the cache, unless the same sources have been built already."""

import gc
import logging
import os
import re
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from ..browser.runtime import adopt_runtime, runtime_folder, start_making_runtime
from ..browser.steps import RuntimeUnavailableError
from ..lessons.paths import COURSE, LIBRARY, digest, source_files
from ..models.cache import cache_folder
from .runtime_files import add_runtime

if TYPE_CHECKING:  # MkDocs is slow to import, and a cached site does not need it.
    from mkdocs.config.defaults import MkDocsConfig

CACHED_SITE_NAME = re.compile(r"site-[0-9a-f]{10}")
SITES_KEPT = 3


class BuildError(Exception):
    """The site was not built. The message says why."""


def built_site(preview: Callable[[Path], None] | None = None) -> Path:
    """The folder of an up-to-date site, in the cache.

    Args:
        preview: Called with the temporary folder, for as long as the runtime is being fetched:
            when the home page has been written there, and again when all the pages have.
    """
    with FileLock(cache_folder() / "site.lock"):
        _restore_runtime()
        site = _site_folder(with_runtime=True)
        if not site.is_dir():
            try:
                _build_with_runtime(site, preview)
            except RuntimeUnavailableError as error:
                print(f"Cells will not run in the page. {error}", file=sys.stderr)
                site = _site_folder(with_runtime=False)
                if not site.is_dir():
                    with _made_elsewhere_first(site) as work:
                        _write_pages(_configuration(work, cells_run=False))
        os.utime(site)  # Marks it as recently used.
        _remove_old_sites()
        return site


def _site_folder(*, with_runtime: bool) -> Path:
    """Named for everything that a build depends on."""
    inputs: list[str | bytes] = [
        os.environ.get("SITE_URL", ""),
        str(with_runtime),
        sysconfig.get_python_version(),  # It compiles the page's library.
        (COURSE / "mkdocs.yml").read_bytes(),
    ]
    for folder in (LIBRARY, COURSE / "docs", COURSE / "notebooks"):
        for name, path in source_files(folder).items():
            inputs += [name, path.read_bytes()]
    return cache_folder() / f"site-{digest(inputs)}"


def _build_with_runtime(site: Path, preview: Callable[[Path], None] | None) -> None:
    """Write the pages while another thread fetches the runtime."""
    if not runtime_folder().is_dir():
        print("Fetching Python for the page...", file=sys.stderr)
    runtime = start_making_runtime()
    if _site_folder(with_runtime=False).is_dir():
        # The fetch failed last time. If it fails again, that site will do, with no new build.
        runtime.result()
    with _made_elsewhere_first(site) as work:
        if preview and not runtime_folder().is_dir():
            _write_home_page(work)
            if not runtime.done():
                preview(work)
        configuration = _configuration(work, cells_run=True)
        if runtime.done():
            runtime.result()  # If it has failed already, these pages are not worth writing.
        _write_pages(configuration)
        if preview and not runtime.done():
            preview(work)
        add_runtime(work, runtime.result())


@contextmanager
def _made_elsewhere_first(site: Path) -> Iterator[Path]:
    """A temporary folder that becomes `site` if all goes well, so no site is ever half built."""
    with tempfile.TemporaryDirectory(dir=site.parent) as work:
        yield Path(work, "site")
        Path(work, "site").rename(site)


def _configuration(
    folder: Path, *, cells_run: bool, plugins: list[str] | None = None
) -> MkDocsConfig:
    """What mkdocs.yml says. If `plugins` is given, it replaces the list there."""
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")  # A notice for maintainers, not learners.
    from mkdocs.config import load_config

    with _running_mkdocs():
        configuration = load_config(
            str(COURSE / "mkdocs.yml"), site_dir=str(folder), strict=True, plugins=plugins
        )
    configuration.extra["cells_run"] = cells_run
    return configuration


def _write_home_page(folder: Path) -> None:
    from .early_home import write_home_page

    # The plugins for notebooks and for the API take seconds to import, and this page needs neither.
    configuration = _configuration(folder, cells_run=True, plugins=["toolcourse", "search"])
    with _running_mkdocs():
        write_home_page(configuration)


def _write_pages(configuration: MkDocsConfig) -> None:
    from mkdocs.commands.build import build

    print("Building the course...", file=sys.stderr)
    with _running_mkdocs():
        build(configuration)


@contextmanager
def _running_mkdocs() -> Iterator[None]:
    from mkdocs.exceptions import MkDocsException

    logging.basicConfig(format="%(message)s")
    gc.disable()  # Looking for garbage would take an eighth of the build's time.
    try:
        yield
    except MkDocsException:
        raise BuildError("The site was not built, for the reason above.") from None
    finally:
        gc.enable()


def _restore_runtime() -> None:
    """If the runtime was cleared from the cache, take it from a cached site that has a copy."""
    runtime = runtime_folder()
    for site in _cached_sites():
        copy = site / "assets" / runtime.name
        if copy.is_dir() and not runtime.is_dir():
            adopt_runtime(source_files(copy))


def _remove_old_sites() -> None:
    least_recently_used_first = sorted(_cached_sites(), key=lambda site: site.stat().st_mtime)
    for site in least_recently_used_first[:-SITES_KEPT]:
        shutil.rmtree(site, ignore_errors=True)


def _cached_sites() -> list[Path]:
    """The sites that we built. `TOOLCOURSE_CACHE` may be a folder that holds other things too."""
    return [
        folder
        for folder in cache_folder().iterdir()
        if CACHED_SITE_NAME.fullmatch(folder.name) and any(folder.glob("assets/*/library.json"))
    ]
