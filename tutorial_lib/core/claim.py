"""One run at a time on a conversation."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from .context import ContextStore
from .errors import ContextBusyError

SECONDS_FOR_A_STREAM_TO_CLOSE = 1.0
_waiting_for_a_reader: set[int] = set()
"""The ids of the conversations that are held by a stream which nobody is reading just now."""


class Claim:
    """A run's hold on its conversation, for the length of an `async with` block."""

    def __init__(self, context: ContextStore) -> None:
        self._context = context
        self._is_held = False

    async def __aenter__(self) -> Claim:
        if id(self._context) in _waiting_for_a_reader:
            await self._let_a_dropped_stream_close()
        self._take()
        try:
            self._context.start_run()
        except BaseException:
            self._let_go()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._is_held:
            _waiting_for_a_reader.discard(id(self._context))
            self._let_go()

    @contextmanager
    def released(self) -> Iterator[None]:
        """For a stream that has nothing running while it waits for its reader.

        The reader may never come back, so a new run can take over. If the reader then does come
        back, it is the old run that is refused.
        """
        runs_so_far = self._context.runs_started
        self._let_go()
        yield
        self._take()
        if self._context.runs_started != runs_so_far:
            raise ContextBusyError

    @contextmanager
    def kept(self) -> Iterator[None]:
        """For a stream whose request or calls go on while it waits for its reader."""
        _waiting_for_a_reader.add(id(self._context))
        yield
        _waiting_for_a_reader.discard(id(self._context))

    async def _let_a_dropped_stream_close(self) -> None:
        """After `break`, Python closes a stream in the background, which takes a moment."""
        for _ in range(100):
            if id(self._context) in _waiting_for_a_reader:
                await asyncio.sleep(SECONDS_FOR_A_STREAM_TO_CLOSE / 100)

    def _take(self) -> None:
        self._context.lock()
        self._is_held = True

    def _let_go(self) -> None:
        self._is_held = False
        self._context.unlock()
