"""What travels between an agent and a model."""

import base64
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

from pydantic import ConfigDict

IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
MAX_IMAGE_BYTES = 3_750_000
"""Written as base64, that is 5 MB, which is the most that every provider takes."""

ToolChoice = str | Mapping[str, str]
"""`"auto"`, `"any"`, `"none"` or `{"type": "tool", "name": ...}`."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """What the user said."""

    text: str
    role: Literal["user"] = field(default="user", repr=False)


@dataclass(frozen=True, slots=True)
class ToolCall:
    """The model's request to run a tool. `arguments` is unchecked: an object, or JSON text."""

    id: str
    name: str
    arguments: Mapping[str, Any] | str


@dataclass(frozen=True, slots=True)
class Usage:
    """How many tokens a request took. Two can be added with `+`.

    Attributes:
        input_tokens: All that the model read, including what was cached.
        cached_tokens: The part of the input that the server had kept from an earlier request.
    """

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        """Input and output together."""
        return self.input_tokens + self.output_tokens

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
        )


@dataclass(frozen=True, slots=True)
class Reply:
    """One turn of the model: text, tool calls, or both. A reply with no calls ends the run.

    Attributes:
        cut_off: The model hit its token limit, so even valid JSON may be unfinished.
        native: What a provider wants sent back unchanged, such as thinking blocks.
        usage: The tokens that it took, if the server said.
        raw_text: What the model wrote, before the calls were read out of it. Only the course's
            model has this, since a server keeps it to itself. It is never sent back.
    """

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    cut_off: bool = field(default=False, repr=False)
    native: Mapping[str, Any] | None = field(default=None, repr=False)
    role: Literal["assistant"] = field(default="assistant", repr=False)
    usage: Usage | None = field(default=None, repr=False, kw_only=True)
    raw_text: str | None = field(default=None, repr=False, compare=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Image:
    """A picture for the model to look at. A handler returns one alone, or in a list with text."""

    data: bytes = field(repr=False)
    media_type: str

    # Lets pydantic write a conversation that holds one as JSON.
    __pydantic_config__ = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    def __post_init__(self) -> None:
        # A provider would refuse a bad image, and then every later request that held it.
        if self.media_type not in IMAGE_TYPES:
            raise ValueError(f"media_type must be one of {IMAGE_TYPES}, not {self.media_type!r}.")
        if not isinstance(self.data, bytes) or not 0 < len(self.data) <= MAX_IMAGE_BYTES:
            raise ValueError(f"An image's data must be 1 to {MAX_IMAGE_BYTES:,} bytes.")

    @property
    def base64(self) -> str:
        """The data as text, which is how providers take it."""
        return base64.b64encode(self.data).decode()


@dataclass(frozen=True, slots=True)
class ToolResult:
    """What the model is told about the call with id `call_id`."""

    call_id: str
    content: str
    is_error: bool = False
    role: Literal["tool"] = field(default="tool", repr=False)
    images: tuple[Image, ...] = field(default=(), repr=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class TextDelta:
    """The next piece of a reply's text, while the model is still writing."""

    text: str


@dataclass(frozen=True, slots=True)
class ArgumentsDelta:
    """The next piece of a call's arguments, as JSON text. It is for showing, never for running.

    Attributes:
        position: Which of the reply's calls it belongs to. A transport sets this, because a
            server's ids can be empty or repeated.
    """

    call_id: str
    name: str
    text: str
    position: int | None = field(default=None, repr=False, compare=False, kw_only=True)


Message = Prompt | Reply | ToolResult
Delta = TextDelta | ArgumentsDelta
Event = Reply | ToolCall | ToolResult | Delta


class OfferedTool(Protocol):
    """All that a model is told about a tool. `Tool` and `ToolSpec` both fit."""

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def input_schema(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True, slots=True)
class ToolSpec:
    """A tool without a handler: enough to offer to a model and see what it picks."""

    name: str
    description: str
    input_schema: Mapping[str, Any] = field(default_factory=lambda: {"type": "object"}, repr=False)


@dataclass(frozen=True, slots=True)
class Request:
    """Everything that a model knows on one turn. It remembers nothing between requests."""

    system: str
    messages: Sequence[Message]
    tools: Sequence[OfferedTool] = ()
    tool_choice: ToolChoice = "auto"


class CompletionTransport(Protocol):
    """A model, or anything that answers like one."""

    async def complete(self, request: Request) -> Reply:
        """The model's next turn."""
        ...


@runtime_checkable
class StreamingTransport(Protocol):
    """A transport that can also send its reply in pieces. One without `stream` still works."""

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        """The pieces as they are written, and then the whole reply. Closing it ends the request."""
        ...
