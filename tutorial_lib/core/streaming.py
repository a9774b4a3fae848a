"""Get a reply in pieces from any transport."""

import json
from collections.abc import AsyncGenerator

from .messages import (
    ArgumentsDelta,
    CompletionTransport,
    Delta,
    Reply,
    Request,
    StreamingTransport,
    TextDelta,
)


def stream_reply(transport: CompletionTransport, request: Request) -> AsyncGenerator[Delta | Reply]:
    """The pieces of a reply, and then the reply. Close it with `contextlib.aclosing`."""
    if isinstance(transport, StreamingTransport):
        return transport.stream(request)
    return _stream_whole_reply(transport, request)


def pieces_of(reply: Reply) -> list[Delta]:
    """A finished reply as one piece for its text, and one for each call."""
    pieces: list[Delta] = [TextDelta(reply.text)] if reply.text else []
    for position, call in enumerate(reply.calls):
        given = call.arguments
        text = (
            given if isinstance(given, str) else json.dumps(given, ensure_ascii=False, default=dict)
        )
        pieces.append(ArgumentsDelta(call.id, call.name, text, position=position))
    return pieces


async def _stream_whole_reply(
    transport: CompletionTransport, request: Request
) -> AsyncGenerator[Delta | Reply]:
    reply = await transport.complete(request)
    for piece in pieces_of(reply):
        yield piece
    yield reply
