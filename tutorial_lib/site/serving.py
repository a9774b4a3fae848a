"""Serves the built site on loopback, and the page's model beside it."""

import gzip
import io
import os
import re
import sys
import threading
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from ..browser.in_page.ask import VECTORS_FILE
from ..browser.model_files.manifest import MANIFEST
from ..models.embedding.files import has_embedder_files
from .ask_vectors import vectors_file
from .late_packages import wait_for_late_packages
from .served_model import ServedModel

HOST = "127.0.0.1"
DEFAULT_PORT = 8000
VERSIONED_ASSET = re.compile(r"/assets/(course|runtime)-[0-9a-f]{10}/")
"""These folders get a new name whenever their contents change, so a browser may keep them."""

MODEL_PART = re.compile(r"[0-9a-f]{64}\.bin")
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")


class SiteServer(ThreadingHTTPServer):
    """Binds its port at once, so that a busy port is reported before a slow build begins."""

    # On Windows, reuse would let two servers share a port with no error.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64
    folder: Path
    model: ServedModel | None = None
    """Without one, the folder is served just as it is."""
    embedder: ServedModel | None = None

    def __init__(self, port: int) -> None:
        super().__init__((HOST, port), SiteHandler)
        self.site_is_complete = threading.Event()
        """While this is clear, a request for a missing file waits for the rest of the site."""
        self.site_is_complete.set()

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser drops its downloads whenever the reader leaves a page.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class SiteHandler(SimpleHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {  # noqa: RUF012
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
        ".md": "text/markdown; charset=utf-8",
        ".txt": "text/plain; charset=utf-8",
    }

    def __init__(self, request: Any, address: Any, server: SiteServer) -> None:
        super().__init__(request, address, server, directory=str(server.folder))

    def model_file(self, path: str) -> tuple[ServedModel | None, str]:
        """The model whose folder the path is in, if there is one, and the file's name."""
        folder, _, name = path.rpartition("/")
        for model in (self.server.model, self.server.embedder):
            if model and folder == f"/{model.files.site_folder}":
                return model, name
        return None, name

    def do_POST(self) -> None:
        model, name = self.model_file(self.path)
        if not model or name != "prepare":
            self.send_error(404)
        elif not self.is_from_own_page():
            self.send_error(403, "Only the course's own pages can ask for the model")
        else:
            model.start_preparing()
            self.copyfile(self.send_manifest(model), self.wfile)

    def is_from_own_page(self) -> bool:
        """Any website can send a request here, but the browser says which one it was."""
        host = self.headers.get("Host", "")
        # Checking the host too stops a website that points its own name at this machine.
        return bool(OWN_HOST.fullmatch(host)) and self.headers.get("Origin") == f"http://{host}"

    def translate_path(self, path: str) -> str:
        model, name = self.model_file(path)
        if model and MODEL_PART.fullmatch(name):
            return str(model.folder / name)
        file = Path(super().translate_path(path))
        if file.name == VECTORS_FILE and self.server.embedder and has_embedder_files():
            wait_for_late_packages()
            return str(vectors_file(file.parent) or file)
        self.directory = str(self.server.folder)  # It may have changed during this connection.
        return super().translate_path(path)

    def send_manifest(self, model: ServedModel) -> io.BytesIO:
        body = model.manifest().encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)

    def send_head(self) -> Any:
        model, name = self.model_file(self.path)
        if model and name == MANIFEST:
            return self.send_manifest(model)
        if not self.server.site_is_complete.is_set():
            self.wait_if_missing()
        path = Path(self.translate_path(self.path))
        if not (path.is_file() and self.compresses(path)):
            return super().send_head()
        body = _compressed(path)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)

    def wait_if_missing(self) -> None:
        while not Path(self.translate_path(self.path)).exists():
            if self.server.site_is_complete.wait(timeout=0.1):
                return

    def compresses(self, path: Path) -> bool:
        """Compress the Python interpreter, or it is too large for a private window's cache."""
        return path.name == "pyodide.asm.wasm" and "gzip" in self.headers.get("Accept-Encoding", "")

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        # With these two, the browser lets the model use several threads.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        if code == 200 and VERSIONED_ASSET.search(self.path):
            self.send_header("Cache-Control", "max-age=31536000, immutable")
        else:
            self.send_header("Cache-Control", "no-cache")

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, so that the site's address stays on the screen."""


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=1)
