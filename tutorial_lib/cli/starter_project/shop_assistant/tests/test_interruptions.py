"""A restart, a provider that fails, and a customer who leaves in the middle of a reply."""

import asyncio
import json
import threading
import time
from collections.abc import AsyncGenerator
from pathlib import Path

from tutorial_lib import Reply, Request, StandInTransport, TextDelta, ToolResult, choose_tool
from tutorial_lib.models import ProviderError

from ..runs import FAILED
from .helpers import CHAT, Customer, serving, updates_in


class FailsOnceAfterATool(StandInTransport):
    has_failed = False

    async def complete(self, request: Request) -> Reply:
        if isinstance(request.messages[-1], ToolResult) and not self.has_failed:
            self.has_failed = True
            raise ProviderError("A cause that customers should not see.")
        return await super().complete(request)


class PausesHalfway:
    def __init__(self) -> None:
        self.may_finish = threading.Event()

    async def complete(self, request: Request) -> Reply:
        return Reply("Hello there.")

    async def stream(self, request: Request) -> AsyncGenerator[TextDelta | Reply]:
        yield TextDelta("Hello")
        await asyncio.to_thread(self.may_finish.wait, 30)
        yield TextDelta(" there.")
        yield await self.complete(request)


def test_a_waiting_refund_survives_a_restart(database: Path) -> None:
    with serving(StandInTransport(choose_tool), database) as address:
        ann = Customer(address)
        call_id = ann.ask_for_refund()
    with serving(StandInTransport(choose_tool), database) as address:
        ann.http.base_url = address
        ann.decide(call_id, True)
        assert ann.texts("result") == ["Refunded 35 EUR for order A17."]


def test_resuming_after_a_provider_error_does_not_repeat_the_refund(database: Path) -> None:
    with serving(FailsOnceAfterATool(choose_tool), database) as address:
        ann = Customer(address)
        assert updates_in(ann.decide(ann.ask_for_refund(), True))[-1] == {"error": FAILED}
        assert ann.chat()["can_resume"]
        ann.resume()
        assert ann.texts("result") == ["Refunded 35 EUR for order A17."]
        assert ann.texts("assistant") == ["Refunded 35 EUR for order A17."]


def test_a_run_keeps_its_chat_and_finishes_after_the_customer_leaves(database: Path) -> None:
    model = PausesHalfway()
    with serving(model, database) as address:
        ann = Customer(address)
        with ann.http.stream("POST", f"{CHAT}/messages", json={"text": "Hi"}) as response:
            assert json.loads(next(response.iter_lines())) == {"text": "Hello"}

        # Ann has hung up, and the model is still writing.
        assert ann.chat()["busy"]
        assert ann.send("Are you there?").status_code == 409

        model.may_finish.set()
        deadline = time.monotonic() + 30
        while ann.chat()["busy"] and time.monotonic() < deadline:
            time.sleep(0.01)
        assert ann.texts("user") == ["Hi"]
        assert ann.texts("assistant") == ["Hello there."]
