"""Record a model's replies once, and replay them for exactly the same requests."""

import hashlib
import json
import logging
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.errors import RunError
from ..core.message_data import message_to_data, reply_from_data
from ..core.messages import (
    ArgumentsDelta,
    CompletionTransport,
    Delta,
    Message,
    OfferedTool,
    Prompt,
    Reply,
    Request,
    TextDelta,
)
from ..core.streaming import pieces_of, stream_reply

FORMAT = "toolcourse-recording"
VERSION = 1
log = logging.getLogger("tutorial_lib")


class RecordingError(RunError):
    """A recording cannot be read, or holds no reply to this request."""


@dataclass(frozen=True)
class KeptReply:
    """A reply, with the pieces that it came in if it was streamed."""

    reply: Reply
    pieces: Sequence[Delta] = ()

    async def stream(self) -> AsyncGenerator[Delta | Reply]:
        for piece in self.pieces or pieces_of(self.reply):
            yield piece
        yield self.reply


class ReplayTransport:
    """Answers from a recording, and refuses a request that differs from every recorded one.

    Attributes:
        about: What the recording says of its model and settings.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.about, self._replies = _read(self.path)

    def reply_to(self, request: Request) -> Reply | None:
        """The recorded reply, or `None` if this request was never recorded."""
        kept = self._replies.get(fingerprint(request))
        return kept.reply if kept else None

    async def complete(self, request: Request) -> Reply:
        return self._recorded(request).reply

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        """The pieces that were recorded, and then the reply."""
        return self._recorded(request).stream()

    def _recorded(self, request: Request) -> KeptReply:
        kept = self._replies.get(fingerprint(request))
        if kept is None:
            raise RecordingError(
                f"{self.path.name} has no reply to {_last_prompt(request)[:80]!r} with this system "
                "prompt, history, tool list and tool_choice. Undo the change, or record again."
            )
        return kept


class RecordingTransport:
    """Asks `model` only what the file does not hold yet, and writes each reply down at once.

    Args:
        about: Notes on the model and its settings. The model's `identity` is added, if it has
            one. A file that was recorded with different notes or another identity is refused.

    Attributes:
        reused: How many requests were answered by a reply that an earlier run had recorded.
    """

    def __init__(
        self, model: CompletionTransport, path: str | Path, about: Mapping[str, Any] | None = None
    ) -> None:
        self.model = model
        self.path = Path(path)
        self.about = dict(about or {})
        if identity := getattr(model, "identity", None):
            self.about["identity"] = identity
        if not self.path.exists() or self.path.stat().st_size == 0:
            self._append({"format": FORMAT, "version": VERSION, "about": self.about})
        recorded_about, self._replies = _read(self.path)
        self._check_same_model(recorded_about)
        self._remove_unfinished_line()
        self._recorded_earlier = set(self._replies)
        self.reused = 0

    async def complete(self, request: Request) -> Reply:
        if kept := self._reuse(request):
            return kept.reply
        reply = await self.model.complete(request)
        self._keep(request, KeptReply(reply))
        return reply

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        """Record the pieces too. A stream that does not reach its reply records nothing."""
        if kept := self._reuse(request):
            return kept.stream()
        return keeping_stream(self.model, request, self._keep)

    def _reuse(self, request: Request) -> KeptReply | None:
        key = fingerprint(request)
        if key in self._recorded_earlier:
            self.reused += 1
        return self._replies.get(key)

    def _keep(self, request: Request, kept: KeptReply) -> None:
        key = fingerprint(request)
        entry: dict[str, Any] = {
            "request": key,
            "prompt": _last_prompt(request),
            "reply": message_to_data(kept.reply),
        }
        if kept.reply.raw_text is not None:
            entry["raw_text"] = kept.reply.raw_text
        if kept.pieces and kept.pieces != pieces_of(kept.reply):
            entry["pieces"] = [_piece_to_data(piece) for piece in kept.pieces]
        self._append(entry)
        self._replies[key] = kept

    def _check_same_model(self, recorded: dict[str, Any]) -> None:
        current = json.loads(json.dumps(self.about))
        # A file from toolcourse 0.1 has no identity, and its replies were paid for too.
        server_is_unknown = "identity" in current and "identity" not in recorded
        if server_is_unknown:
            del current["identity"]
        if recorded != current:
            raise RecordingError(
                f"{self.path} was recorded with another model, another server or other settings. "
                "Use a new file."
            )
        if server_is_unknown:
            log.warning(
                "%s does not say which server made it, and its %d replies will be reused. "
                "If they came from another server, use a new file.",
                self.path,
                len(self._replies),
            )

    def _remove_unfinished_line(self) -> None:
        """An interrupted write leaves half a line, which would spoil the next entry."""
        with self.path.open("rb+") as file:
            file.truncate(file.read().rfind(b"\n") + 1)

    def _append(self, entry: Mapping[str, Any]) -> None:
        line = json.dumps(entry, default=dict)
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(line + "\n")


async def keeping_stream(
    model: CompletionTransport, request: Request, keep: Callable[[Request, KeptReply], None]
) -> AsyncGenerator[Delta | Reply]:
    """Pass on a model's stream, and call `keep` as soon as the reply is whole."""
    pieces: list[Delta] = []
    async with aclosing(stream_reply(model, request)) as stream:
        async for item in stream:
            if isinstance(item, Reply):
                keep(request, KeptReply(item, pieces))
            else:
                pieces.append(item)
            yield item


def fingerprint(request: Request) -> str:
    """A digest of all that the model sees.

    Stored recordings depend on this exact recipe, so it lists each field by name. If the model
    is to see a new field, include that field only when it is set.
    """
    seen = [
        request.system,
        [_seen_by_the_model(message) for message in request.messages],
        [_tool_data(tool) for tool in request.tools],
        request.tool_choice,
    ]
    text = json.dumps(seen, sort_keys=True, default=dict)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _seen_by_the_model(message: Message) -> dict[str, Any]:
    data = message_to_data(message)
    data.pop("usage", None)
    return data


def _tool_data(tool: OfferedTool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    if getattr(tool, "strict", False):
        return {"type": "function", "function": function, "strict": True}
    return {"type": "function", "function": function}


def _piece_to_data(piece: Delta) -> str | list[Any]:
    if isinstance(piece, TextDelta):
        return piece.text
    return [piece.position, piece.call_id, piece.name, piece.text]


def _piece_from_data(data: str | list[Any]) -> Delta:
    if isinstance(data, str):
        return TextDelta(data)
    position, call_id, name, text = data
    return ArgumentsDelta(call_id, name, text, position=position)


def _last_prompt(request: Request) -> str:
    for message in reversed(request.messages):
        if isinstance(message, Prompt):
            return message.text
    return ""


def _read(path: Path) -> tuple[dict[str, Any], dict[str, KeptReply]]:
    """The recording's notes on its model, and its replies by the fingerprint of their request."""
    # Whatever follows the last newline is an interrupted write.
    *lines, _unfinished = path.read_bytes().split(b"\n")
    line_number = 1
    replies = {}
    try:
        about = _about_from(json.loads(lines[0]), path)
        for line in lines[1:]:
            line_number += 1
            entry = json.loads(line)
            reply = replace(reply_from_data(entry["reply"]), raw_text=entry.get("raw_text"))
            pieces = [_piece_from_data(piece) for piece in entry.get("pieces", ())]
            replies[entry["request"]] = KeptReply(reply, pieces)
    except ValueError, LookupError, TypeError:
        raise RecordingError(
            f"{path}, line {line_number}: this is not part of a recording."
        ) from None
    return about, replies


def _about_from(header: dict[str, Any], path: Path) -> dict[str, Any]:
    if header["format"] != FORMAT:
        raise ValueError("not a recording")
    if header["version"] != VERSION:
        raise RecordingError(f"{path} is in a newer format. Upgrade toolcourse to read it.")
    return dict(header["about"])
