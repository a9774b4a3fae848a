"""Serves the home page, and then the manual, while a first build is still fetching the runtime."""

import shutil
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from .serving import SiteServer


class Preview:
    """Use it in a `with` block that ends by giving the server its finished folder.

    The lessons are left out, since their cells could not run yet. A request for one waits
    until the block ends.
    """

    def __init__(self, server: SiteServer, folder: Path, on_start: Callable[[], None]) -> None:
        self._server = server
        self._folder = folder
        self._on_start = on_start
        self.has_started = False

    def show(self, pages: Path) -> None:
        """Serve a copy of the pages so far, because the build goes on to change their folder."""
        copy = Path(tempfile.mkdtemp(dir=self._folder))
        lessons = shutil.ignore_patterns("notebooks")
        shutil.copytree(pages, copy, ignore=lessons, dirs_exist_ok=True)
        self._server.folder = copy
        if not self.has_started:
            self._start()

    def _start(self) -> None:
        self._server.site_is_complete.clear()
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self.has_started = True
        self._on_start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.has_started:
            self._server.shutdown()
            self._server.site_is_complete.set()
