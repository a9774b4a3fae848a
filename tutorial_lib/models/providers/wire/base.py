"""What the three APIs share: a request becomes a body, and a reply's JSON becomes a `Reply`."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ....core.errors import DefinitionError
from ....core.messages import (
    ArgumentsDelta,
    Delta,
    Message,
    OfferedTool,
    Reply,
    Request,
    ToolCall,
    ToolChoice,
)
from ...pieces import OnPiece, pieces_then_reply
from .events import Assembly, EventReader
from .failures import Failure, empty_reply, expecting_a_reply
from .history import portable_id, with_accepted_ids
from .json_values import Json, sendable_json
from .schemas import accepted_schema
from .strict_schemas import StrictRules, strict_schema

Post = Callable[[Json], Awaitable[Json]]
"""Sends a body, and returns what `read_response` makes of the answer."""

PostStreaming = Callable[[Json, Callable[[str], None]], Awaitable[None]]
"""Sends a body, and hands the answer's text to the callback as it arrives.

For a failing status it calls `read_response` instead, which raises. When it is cancelled, or
the callback raises, it closes the request.
"""


class WireFormat(ABC):
    """One API's JSON. Each method raises a `Failure` when there is no usable reply.

    Attributes:
        name: The API's name in the setting, and its key in `Reply.native`.
        path: Where bodies are posted, under the base address.
        assembly: Builds this API's response from the events of a stream.
    """

    name: str
    path: str
    strict_rules: StrictRules
    assembly: type[Assembly]

    def to_wire(self, request: Request) -> Json:
        """The request in this API's format, without the model's name or any options."""
        messages = with_accepted_ids(request.messages, self.name)
        body = self._conversation(request.system, messages)
        if request.tools:
            body["tools"] = [self._offered(tool) for tool in request.tools]
            body["tool_choice"] = self._tool_choice(request.tool_choice)
        return dict(sendable_json(body))

    def body(self, request: Request, model: str, options: Mapping[str, Any]) -> Json:
        """The whole body to post. Options add to the request, and never replace a part of it."""
        for name in ("messages", "input", "stream"):
            if options.get(name):
                raise DefinitionError(f"{name!r} cannot be an option: the transport sets it.")
        body = {"model": model, **options, **self.to_wire(request)}
        if options.get("tools"):
            offered = body["tools"] if request.tools else []
            body["tools"] = [*offered, *options["tools"]]
            body["tool_choice"] = self._tool_choice(request.tool_choice)
        if not body.get("tools"):
            # Servers refuse these in a request that offers no tools.
            for name in ("tools", "tool_choice", "parallel_tool_calls"):
                body.pop(name, None)
        elif request.tool_choice == "auto" and options.get("tool_choice"):
            body["tool_choice"] = options["tool_choice"]
        self._apply_options(body, request, options)
        return dict(sendable_json(body))

    def read_reply(self, data: Json) -> Reply:
        """The reply in a response's JSON, if it ended in success or at the token limit."""
        with expecting_a_reply():
            reply = self._reply(data)
        if not (reply.text.strip() or reply.calls or reply.cut_off):
            raise empty_reply()
        return reply

    async def exchange(
        self, request: Request, model: str, options: Mapping[str, Any], post: Post
    ) -> Reply:
        """Get one reply. An API that can need several posts for that overrides this."""
        return self.read_reply(await post(self.body(request, model, options)))

    def stream(
        self, request: Request, model: str, options: Mapping[str, Any], post: PostStreaming
    ) -> AsyncGenerator[Delta | Reply]:
        """Get the same reply as `exchange`, with each piece of it first. Closing cancels `post`."""
        return pieces_then_reply(partial(self._exchange_in_pieces, request, model, options, post))

    async def _exchange_in_pieces(
        self,
        request: Request,
        model: str,
        options: Mapping[str, Any],
        post: PostStreaming,
        on_piece: OnPiece,
    ) -> Reply:
        shown: list[Delta] = []
        failure_after_pieces: Failure | None = None

        async def post_for_exchange(body: Json) -> Json:
            nonlocal failure_after_pieces
            if failure_after_pieces:
                raise failure_after_pieces  # A retry would show the same pieces again.
            calls_before = len(
                {each.position for each in shown if isinstance(each, ArgumentsDelta)}
            )

            def show(piece: Delta) -> None:
                shown.append(_moved(piece, calls_before))
                on_piece(shown[-1])

            try:
                return await self._post_streaming(body, post, show)
            except Failure as failure:
                failure_after_pieces = failure if shown else None
                raise

        return await self.exchange(request, model, options, post_for_exchange)

    async def _post_streaming(self, body: Json, post: PostStreaming, on_piece: OnPiece) -> Json:
        reader = EventReader(self.assembly(), on_piece)
        await post(body | {"stream": True}, reader.feed)
        return reader.response()

    def _offered(self, tool: OfferedTool) -> Json:
        schema = accepted_schema(tool.input_schema)
        strict = getattr(tool, "strict", False)
        if strict:
            schema = strict_schema(tool.name, schema, self.strict_rules)
        return self._tool(tool.name, tool.description, schema, strict)

    @abstractmethod
    def _conversation(self, system: str, messages: Sequence[Message]) -> Json: ...

    @abstractmethod
    def _tool(self, name: str, description: str, schema: Json, strict: bool) -> Json: ...

    @abstractmethod
    def _tool_choice(self, choice: ToolChoice) -> str | Json: ...

    @abstractmethod
    def _apply_options(self, body: Json, request: Request, options: Mapping[str, Any]) -> None:
        """Add this API's defaults to `body`, and move options to where it expects them."""

    @abstractmethod
    def _reply(self, data: Json) -> Reply: ...


def _moved(piece: Delta, calls_before: int) -> Delta:
    """The piece, with its call counted from the start of the whole reply."""
    if isinstance(piece, ArgumentsDelta):
        return replace(piece, position=calls_before + (piece.position or 0))
    return piece


def read_call(call_id: object, name: object, arguments: Any) -> ToolCall:
    """A call from a reply's fields. Some servers leave out the id or the arguments."""
    if not isinstance(name, str):
        raise TypeError(f"a call is named {name!r}")
    if arguments is None:
        arguments = ""
    return ToolCall(str(call_id or portable_id(f"{name}{arguments}")), name, arguments)


def is_unedited(reply: Reply, original: Reply) -> bool:
    """Whether a reply in a history still says what the provider's own data for it says."""

    def calls(each: Reply) -> list[tuple[str, str]]:
        # Compared as text, because arguments that hold NaN never equal their copy.
        return [(call.name, str(call.arguments or "")) for call in each.calls]

    return reply.text == original.text and calls(reply) == calls(original)


def rename_option(body: Json, given: str, expected: str) -> None:
    if given in body:
        body.setdefault(expected, body.pop(given))
