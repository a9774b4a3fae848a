"""The page's models under `toolcourse serve`, which prepares each when a page asks for it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..browser.embedder_files import (
    EMBEDDER_BYTES,
    EMBEDDER_FOLDER,
    page_embedder_folder,
    prepared_page_embedder,
)
from ..browser.model_files.manifest import (
    DOWNLOAD_BYTES,
    MANIFEST,
    MODEL_FOLDER,
    is_intact,
    manifest_text,
)
from ..browser.model_files.preparing import page_model_folder, prepared_page_model
from ..models.embedding.files import EMBEDDING_MODEL, embedder_folder
from ..models.local.weights import COURSE_MODEL, HubModel, model_folder
from .late_packages import wait_for_late_packages


@dataclass(frozen=True)
class PageFiles:
    """What a browser downloads for one model, and what that is made from."""

    site_folder: str
    download_bytes: int
    cached_in: Path
    prepare: Callable[[], Path]
    source: HubModel
    source_folder: Path


def files_of_the_model() -> PageFiles:
    return PageFiles(
        MODEL_FOLDER,
        DOWNLOAD_BYTES,
        page_model_folder(),
        prepared_page_model,
        COURSE_MODEL,
        model_folder(),
    )


def files_of_the_embedder() -> PageFiles:
    return PageFiles(
        EMBEDDER_FOLDER,
        EMBEDDER_BYTES,
        page_embedder_folder(),
        prepared_page_embedder,
        EMBEDDING_MODEL,
        embedder_folder(),
    )


class ServedModel:
    """Prepares the files in the background, and reports on that through the manifest."""

    def __init__(self, files: PageFiles | None = None) -> None:
        self.files = files or files_of_the_model()
        self.folder = self.files.cached_in
        self._lock = threading.Lock()
        self._state = "unchecked"
        self._failure = ""

    def manifest(self) -> str:
        """The list of files if they are ready, and otherwise how far they have come."""
        with self._lock:
            self._check_folder()
            if self._state == "ready":
                return (self.folder / MANIFEST).read_text("utf-8")
            return manifest_text(
                self._state,
                bytes=self.files.download_bytes,
                publisherBytes=sum(size for size, _ in self.files.source.files.values()),
                fetchedBytes=_fetched_bytes(self.files),
                message=self._failure or None,
            )

    def start_preparing(self) -> None:
        """Does nothing if the files are ready, or are being made."""
        with self._lock:
            self._check_folder()
            if self._state in ("unprepared", "failed"):
                self._state, self._failure = "preparing", ""
                threading.Thread(target=self._prepare, daemon=True).start()

    def _check_folder(self) -> None:
        was_deleted = self._state == "ready" and not (self.folder / MANIFEST).exists()
        if self._state == "unchecked" or was_deleted:
            self._state = "ready" if is_intact(self.folder) else "unprepared"

    def _prepare(self) -> None:
        wait_for_late_packages()
        try:
            folder = self.files.prepare()
        except ModuleNotFoundError as error:
            self._fail(f"{error.name} is not installed. Stop the course, and start it again.")
        except Exception as error:  # Whatever it is, the page is waiting to hear of it.
            self._fail(str(error) or type(error).__name__)
        else:
            with self._lock:
                self._state, self.folder = "ready", folder

    def _fail(self, message: str) -> None:
        with self._lock:
            self._state, self._failure = "failed", message


def _fetched_bytes(files: PageFiles) -> int:
    total = 0
    for name in files.source.files:
        for path in (files.source_folder / f"{name}.part", files.source_folder / name):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
                break
    return total
