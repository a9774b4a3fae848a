"""Run the agent in the background, and stream its progress as lines of JSON.

A run does not belong to the request that started it. If it did, closing the tab could cancel
a refund halfway. The run finishes and is stored, whether or not anyone is still reading.
"""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any

from tutorial_lib import ApprovalNeeded, ContextBusyError, Event, TextDelta, ToolResult

from .conversation import Conversation

FAILED = "The assistant could not finish. Try again, or start a new chat."

Events = AsyncGenerator[Event]
# What a run has to tell the page. `None` marks the end.
Updates = asyncio.Queue[dict[str, Any] | None]

logger = logging.getLogger(__name__)


class Runs:
    """The runs that are at work in this process, at most one for each conversation."""

    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def is_busy(self, conversation: Conversation) -> bool:
        return conversation.name in self._tasks

    def start(self, conversation: Conversation, events: Events) -> AsyncIterator[str]:
        if self.is_busy(conversation):
            raise ContextBusyError
        updates: Updates = asyncio.Queue()
        task = asyncio.create_task(self._run(conversation, events, updates))
        self._tasks[conversation.name] = task
        return as_lines(updates)

    async def _run(self, conversation: Conversation, events: Events, updates: Updates) -> None:
        try:
            async with aclosing(events):
                async for event in events:
                    if isinstance(event, TextDelta):
                        updates.put_nowait({"text": event.text})
                    elif isinstance(event, ToolResult):
                        updates.put_nowait({"conversation": conversation.for_page(busy=True)})
        except ApprovalNeeded:
            pass  # The waiting call is stored. The page finds it when it next loads the chat.
        except Exception:
            # The cause can name your servers and files, so it goes to the log only.
            logger.exception("A run failed.")
            updates.put_nowait({"error": FAILED})
        finally:
            del self._tasks[conversation.name]
            updates.put_nowait(None)


async def as_lines(updates: Updates) -> AsyncIterator[str]:
    while update := await updates.get():
        yield json.dumps(update) + "\n"
