"""The learner's own model. Python writes and reads the bodies, and the page posts them.

The page alone knows the key, and it alone decides where a body goes: see live/own-server.js.
"""

import json
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

from ...core.messages import Delta, Reply, Request
from ...models.providers.wire.anthropic_messages import AnthropicFormat
from ...models.providers.wire.failures import Failure, read_response
from ...models.providers.wire.json_values import Json
from ...models.providers.wire.openai_chat import ChatFormat
from ...models.providers.wire.openai_responses import ResponsesFormat
from .calls import Page, PageError

FORMATS = {each.name: each for each in (ChatFormat(), ResponsesFormat(), AnthropicFormat())}


class OwnModel:
    """A transport for the model that the learner chose under Model.

    Args:
        choice: Its `api`, `address` and `model`.
        options: Added to every request, such as `temperature=0`.
    """

    def __init__(self, page: Page, choice: dict[str, str], /, **options: Any) -> None:
        self._page = page
        self._format = FORMATS[choice["api"]]
        self._address = choice["address"]
        self.model = choice["model"]
        self.options = options
        self.identity = json.dumps([choice, options], sort_keys=True, default=str)

    async def complete(self, request: Request) -> Reply:
        with self._explaining_failures():
            return await self._format.exchange(request, self.model, self.options, self._post)

    async def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        """The pieces as they arrive, and then the reply. Closing it closes the HTTP request."""
        pieces = self._format.stream(request, self.model, self.options, self._post_streaming)
        with self._explaining_failures():
            async with aclosing(pieces):
                async for piece in pieces:
                    yield piece

    async def _post(self, body: Json) -> Json:
        texts: list[str] = []
        await self._post_streaming(body, texts.append)
        return read_response(200, "".join(texts))

    async def _post_streaming(self, body: Json, on_text: Callable[[str], None]) -> None:
        try:
            refusal = await self._page.call("post", json.dumps(body), on_text)
        except PageError as error:
            raise Failure(str(error), error.kind) from None
        if refusal:
            read_response(refusal["status"], refusal["text"])  # Raises the failure.

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            raise failure.as_error(self._address, "it under Model", keys=()) from None
