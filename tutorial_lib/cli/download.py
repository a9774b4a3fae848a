"""`toolcourse download`."""

import typer

from ..lessons.paths import COURSE
from ..models import download_embedder, download_model
from .terminal import tell

HUB_UNREACHABLE = 3


def download() -> None:
    """Fetch the course's model and its embedding model. Exits with 3 if the hub is unavailable."""
    from ..models.local.weights import HubUnreachableError

    try:
        download_embedder()
        _embed_the_course_while_the_model_downloads()
    except HubUnreachableError as error:
        tell(f"toolcourse: {error}")
        raise typer.Exit(HUB_UNREACHABLE) from None


def _embed_the_course_while_the_model_downloads() -> None:
    """A download leaves the processor idle, and Ask's first question would wait for this."""
    from anyio.from_thread import start_blocking_portal

    from ..ask.passage_cache import cached_passages
    from ..ask.vectors import passage_vectors

    # The portal runs the embedding in another thread, and cancels it on an error or Ctrl+C.
    with start_blocking_portal() as portal:
        embedding = portal.start_task_soon(passage_vectors, cached_passages(COURSE))
        download_model()
        if not embedding.done():
            tell("Embedding the course for Ask...")
        embedding.result()
