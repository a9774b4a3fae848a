"""`toolcourse serve`."""

import errno
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from ..site.building import built_site
from ..site.preview import Preview
from ..site.served_model import ServedModel, files_of_the_embedder
from ..site.serving import DEFAULT_PORT, SiteServer
from .terminal import fail


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = DEFAULT_PORT,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open a browser.")] = True,
) -> None:
    """Build the course and serve it on this machine."""
    try:
        server = SiteServer(port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            fail(f"Port {port} is in use. Choose another with --port.")
        fail(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.")

    def announce() -> None:
        print(f"The course is at {server.url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            webbrowser.open(server.url)

    server.model = ServedModel()
    server.embedder = ServedModel(files_of_the_embedder())
    with server, TemporaryDirectory(ignore_cleanup_errors=True) as preview_folder:
        with Preview(server, Path(preview_folder), on_start=announce) as preview:
            server.folder = built_site(preview.show)
        if not preview.has_started:
            announce()
        # run.py waits for this line before it installs what the site does not need.
        print("The lessons are ready.", flush=True)
        server.serve_forever()
