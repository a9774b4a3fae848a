"""A GGUF model file of the user's, run by llama.cpp with the file's own chat template."""

import hashlib
import json
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.messages import Delta, Reply, Request, ToolCall, ToolResult
from ...core.streaming import pieces_of
from ...core.tool import to_model_tools
from ..providers.wire.failures import Failure
from ..providers.wire.history import without_images
from ..providers.wire.openai_chat import ChatFormat
from ..providers.wire.schemas import accepted_schema
from .errors import LocalModelError
from .llama_server import Json, LlamaServer

DEFAULT_OPTIONS = {"temperature": 0, "max_tokens": 4096}
CALL_AS_JSON = 'Call one of these tools. Answer only with {"name": ..., "arguments": {...}}.'
_servers: dict[Path, LlamaServer] = {}


class ModelFileTransport:
    """The model in a GGUF file. `options` are added to every request, as for any Chat server."""

    def __init__(self, path: str | Path, **options: Any) -> None:
        file = Path(path).expanduser().resolve()
        if not file.is_file():
            raise LocalModelError(f"There is no model file at {file}. Name a .gguf file.")
        self.model = file.name
        self.options = DEFAULT_OPTIONS | options
        facts = [str(file), file.stat().st_size, file.stat().st_mtime, self.options]
        self.identity = hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()[:16]
        # A cell that is run again must not load the model again.
        self._server = _servers.setdefault(file, LlamaServer(lambda: file))

    async def complete(self, request: Request) -> Reply:
        if request.tool_choice in ("auto", "none"):
            return await self._ask(request, {})
        return await self._force_a_call(request)

    async def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        """The pieces as they are written, and then the reply. A forced call comes in one piece."""
        if request.tool_choice not in ("auto", "none"):
            reply = await self._force_a_call(request)
            for piece in pieces_of(reply):
                yield piece
            yield reply
            return
        stream = ChatFormat().stream(
            _for_llama_cpp(request), self.model, self.options, self._post_streaming
        )
        with self._explaining_failures():
            async with aclosing(stream):
                async for item in stream:
                    yield item

    async def _force_a_call(self, request: Request) -> Reply:
        """llama.cpp may ignore a forced choice, but it does hold a reply to a JSON Schema."""
        tools = request.tools
        if not isinstance(request.tool_choice, str):
            tools = [tool for tool in tools if tool.name == request.tool_choice["name"]]
        forms = [_form_of_a_call(tool.name, accepted_schema(tool.input_schema)) for tool in tools]
        system = "\n\n".join([request.system, CALL_AS_JSON, json.dumps(to_model_tools(tools))])
        reply = await self._ask(
            Request(system.strip(), request.messages),
            {"response_format": {"type": "json_object", "schema": {"anyOf": forms}}},
        )
        if reply.cut_off:
            return reply
        call = json.loads(reply.text)
        return Reply(calls=(ToolCall("", call["name"], call["arguments"]),), usage=reply.usage)

    async def _ask(self, request: Request, more_options: Json) -> Reply:
        options = self.options | more_options
        with self._explaining_failures():
            return await ChatFormat().exchange(
                _for_llama_cpp(request), self.model, options, self._server.complete_chat
            )

    async def _post_streaming(self, body: Json, on_text: Callable[[str], None]) -> None:
        await self._server.stream_chat(
            body, lambda chunk: on_text(f"data: {json.dumps(chunk)}\n\n")
        )

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            raise failure.as_error(self.model, key_variable="", keys=()) from None


def _for_llama_cpp(request: Request) -> Request:
    """It is loaded without the file that reads images, and it may ignore a choice of "none"."""
    messages = [
        without_images(each) if isinstance(each, ToolResult) else each for each in request.messages
    ]
    tools = () if request.tool_choice == "none" else request.tools
    return replace(request, messages=messages, tools=tools)


def _form_of_a_call(name: str, parameters: Json) -> Json:
    # References would point to the wrong place once the schema is nested, so any object will do.
    arguments = {"type": "object"} if "$ref" in json.dumps(parameters) else parameters
    properties = {"name": {"const": name}, "arguments": arguments}
    return {"type": "object", "properties": properties, "required": ["name", "arguments"]}
