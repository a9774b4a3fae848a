"""Embed the course's passages on this machine, and keep the vectors for next time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import batched
from pathlib import Path

from filelock import FileLock

from ..models.cache import cache_folder
from ..models.embedding.current import local_embedder
from ..models.embedding.recording import read_vectors, write_vectors
from ..models.embedding.vectors import pack
from ..models.recording import RecordingError
from .by_meaning import MeaningIndex, texts_to_embed
from .passage import Passage

TEXTS_AT_A_TIME = 64

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]
"""Is given the number of texts to embed, and gives a function to call after each."""


@contextmanager
def _no_progress(_total: int) -> Iterator[Callable[[], None]]:
    yield lambda: None


async def meaning_index(
    passages: Sequence[Passage], progress: Progress = _no_progress
) -> MeaningIndex:
    """An index on this machine's embedding model, which is downloaded if it is not here."""
    return MeaningIndex(passages, await passage_vectors(passages, progress), local_embedder())


async def passage_vectors(passages: Sequence[Passage], progress: Progress = _no_progress) -> bytes:
    """The vectors that `MeaningIndex` takes. Only a text that is new to the cache is embedded."""
    texts = texts_to_embed(passages)
    path = cache_folder() / "ask-vectors.json"
    with FileLock(path.with_suffix(".lock")):
        known = _read_cache(path)
        if new_texts := [text for text in texts if text not in known]:
            try:
                await _embed_into(known, new_texts, progress)
            finally:  # After Ctrl+C, the next run goes on from here.
                write_vectors(path, {text: known[text] for text in texts if text in known})
    return b"".join(known[text] for text in texts)


async def _embed_into(known: dict[str, bytes], texts: list[str], progress: Progress) -> None:
    with progress(len(texts)) as advance:
        for some in batched(texts, TEXTS_AT_A_TIME, strict=False):
            for text, vector in zip(some, await local_embedder().embed(some), strict=True):
                known[text] = pack(vector)
                advance()


def _read_cache(path: Path) -> dict[str, bytes]:
    """A cache that is missing, damaged or from another model counts as empty."""
    try:
        return read_vectors(path)
    except FileNotFoundError, RecordingError:
        return {}
