"""Turn work that reports each piece to a callback into a stream that yields them."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any

from ..core.messages import Delta, Reply
from ..core.streaming import pieces_of

OnPiece = Callable[[Delta], None]


async def pieces_then_reply(
    get_reply: Callable[[OnPiece], Coroutine[Any, Any, Reply]],
) -> AsyncGenerator[Delta | Reply]:
    """Yield each piece that `get_reply` reports, and then its reply. Closing this cancels it."""
    queue: asyncio.Queue[Delta | None] = asyncio.Queue()
    work = asyncio.create_task(get_reply(queue.put_nowait))
    work.add_done_callback(lambda _: queue.put_nowait(None))
    came_in_pieces = False
    try:
        while piece := await queue.get():
            came_in_pieces = True
            yield piece
        reply = work.result()
    finally:
        work.cancel()
        # Wait for it, so that the request has ended by the time that the stream is closed.
        await asyncio.gather(work, return_exceptions=True)
    if not came_in_pieces:
        for piece in pieces_of(reply):
            yield piece
    yield reply
