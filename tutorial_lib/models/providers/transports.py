"""Send each API's bodies with the vendor's async SDK client."""

import hashlib
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any, ClassVar

from ...core.messages import Delta, Reply, Request
from .wire.anthropic_messages import AnthropicFormat
from .wire.base import WireFormat
from .wire.failures import Failure, broke_off, missing_key, read_response, timed_out
from .wire.json_values import Json
from .wire.openai_chat import ChatFormat
from .wire.openai_responses import ResponsesFormat

SDK_OPTIONS = ("timeout", "extra_headers", "extra_query")
"""Options that say how to send a request. They are no part of its body, and can hold keys."""


class ProviderTransport(ABC):
    """A model behind a vendor's SDK.

    Args:
        client: The vendor's async client.
        model: The model's name on that server.
        options: Added to every request, such as `temperature=0`.
    """

    wire_format: ClassVar[WireFormat]
    key_variable: str

    def __init__(self, client: Any, model: str, **options: Any) -> None:
        self.client = client
        self.model = model
        self.options = options

    @property
    @abstractmethod
    def _resource(self) -> Any:
        """The part of the SDK's client whose `create` method posts to this API."""

    @property
    def body_options(self) -> Json:
        """The options that go into each request's body."""
        options = {name: value for name, value in self.options.items() if name not in SDK_OPTIONS}
        extra_body = options.pop("extra_body", None) or {}
        return {**options, **extra_body}

    @property
    def identity(self) -> str:
        """A digest of the API, address, model and options. It reveals no key and no address."""
        api = self.wire_format.name
        who = [api, self._address, self.client.base_url.path, self.model, self.body_options]
        text = json.dumps(who, sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @classmethod
    def to_wire(cls, request: Request) -> Json:
        """The request in this provider's format, without the model's name or options."""
        return cls.wire_format.to_wire(request)

    async def complete(self, request: Request) -> Reply:
        with self._explaining_failures():
            return await self.wire_format.exchange(
                request, self.model, self.body_options, self._post
            )

    async def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        """The pieces as they arrive, and then the reply. Closing it closes the HTTP request."""
        stream = self.wire_format.stream(
            request, self.model, self.body_options, self._post_streaming
        )
        with self._explaining_failures():
            async with aclosing(stream):
                async for item in stream:
                    yield item

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            # Not chained, because the failure holds the server's words, which may quote the key.
            raise failure.as_error(self._address, self.key_variable, self._keys()) from None

    async def _post(self, body: Json) -> Json:
        response = await self._send(body)
        return read_response(response.status_code, response.text)

    async def _post_streaming(self, body: Json, on_text: Callable[[str], None]) -> None:
        response = await self._send(body)
        try:
            if not response.is_success:
                await response.aread()
                read_response(response.status_code, response.text)  # Raises the failure.
            async with aclosing(_arriving_text(response)) as texts:
                async for text in texts:
                    on_text(text)
        finally:
            await response.aclose()

    async def _send(self, body: Json) -> Any:
        # The response is read raw, because the SDKs take HTML and error bodies for replies.
        try:
            raw = await self._resource.with_raw_response.create(**self._sdk_arguments(body))
            return raw.http_response
        except Exception as error:
            response = getattr(error, "response", None)
            if response is None:
                raise _failure_without_response(error) from None
            return response

    def _sdk_arguments(self, body: Json) -> Json:
        """The SDK refuses a field that it does not know, unless that comes in `extra_body`."""
        known = inspect.signature(self._resource.create).parameters
        arguments = {name: value for name, value in body.items() if name in known}
        arguments["extra_body"] = {name: body[name] for name in body if name not in known}
        # Without an explicit timeout, Anthropic's SDK refuses a high max_tokens.
        arguments["timeout"] = self.client.timeout
        return arguments | {name: self.options[name] for name in SDK_OPTIONS & self.options.keys()}

    @property
    def _address(self) -> str:
        return str(self.client.base_url.netloc.decode())

    def _keys(self) -> list[str]:
        keys = [self.client.api_key, getattr(self.client, "auth_token", None)]
        return [key for key in keys if key and isinstance(key, str)]


class OpenAIChatTransport(ProviderTransport):
    """A model behind `openai.AsyncOpenAI().chat.completions`."""

    wire_format = ChatFormat()
    key_variable = "OPENAI_API_KEY"

    @property
    def _resource(self) -> Any:
        return self.client.chat.completions


class OpenAIResponsesTransport(ProviderTransport):
    """A model behind `openai.AsyncOpenAI().responses`. The conversation stays on your side."""

    wire_format = ResponsesFormat()
    key_variable = "OPENAI_API_KEY"

    @property
    def _resource(self) -> Any:
        return self.client.responses


class AnthropicTransport(ProviderTransport):
    """A model behind `anthropic.AsyncAnthropic().messages`."""

    wire_format = AnthropicFormat()
    key_variable = "ANTHROPIC_API_KEY"

    @property
    def _resource(self) -> Any:
        return self.client.messages


async def _arriving_text(response: Any) -> AsyncGenerator[str]:
    try:
        async for text in response.aiter_text():
            yield text
    except Exception as error:
        cause = type(error).__name__
        raise (timed_out(cause) if cause == "ReadTimeout" else broke_off(cause)) from None


def _failure_without_response(error: Exception) -> Failure:
    # Classes are told by their names, which both SDKs share, so that neither is imported here.
    kinds = {kind.__name__ for kind in type(error).__mro__}
    cause = type(error.__cause__).__name__
    if "resolve authentication" in str(error):
        return missing_key(error)
    if "APITimeoutError" in kinds and cause != "ConnectTimeout":
        return timed_out(error)
    if cause in ("ReadError", "WriteError", "RemoteProtocolError"):
        return Failure("closed the connection before it had answered. See its log.", cause)
    if "APIConnectionError" in kinds:
        return Failure("did not answer. Start it, or check the address.", error.__cause__ or error)
    return Failure("was not asked, because the SDK failed. Pass its async client.", error)
