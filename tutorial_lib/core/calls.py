"""Take the calls of a stored reply through approval to their results."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextvars import ContextVar

from .approval import waiting_calls
from .budget import Meter, outer_meter
from .context import ContextStore, OpenTurn
from .errors import ApprovalNeeded, OutcomeUnknownError, ToolError
from .messages import ToolCall, ToolResult
from .tool import Tool, error_result

MAX_CALLS_PER_TURN = 1_000
TOO_MANY = ToolError(f"At most {MAX_CALLS_PER_TURN:,} calls fit in a turn. None ran.", "validation")
CANCELLED = OutcomeUnknownError("The call was cancelled. It may still have taken effect.")
INTERRUPTED = OutcomeUnknownError("The program stopped during this call. It may have taken effect.")
OVERTAKEN = ToolError(
    "This call did not run, because the user sent a new message. "
    "Repeat it only if they still want it.",
    "transient",
)

inner_conversation: ContextVar[ContextStore | None] = ContextVar("inner", default=None)
"""Hands an agent that is used as a tool the conversation that belongs to its call."""


class Calls:
    """The calls of a conversation's open turn."""

    def __init__(
        self, turn: OpenTurn, context: ContextStore, offered: dict[str, Tool], meter: Meter
    ) -> None:
        self._turn = turn
        self._context = context
        self._offered = offered
        self._meter = meter
        self._on_result: Callable[[ToolResult], None] | None = None

    async def finish(self) -> list[ToolResult]:
        """Run them, and return their results in order. Raises `ApprovalNeeded` if one must wait."""
        for call in self._turn.unanswered:
            tool = self._offered.get(call.name)
            if len(self._turn.reply.calls) > MAX_CALLS_PER_TURN:
                self._fail(call, TOO_MANY)
            elif tool is None:
                self._fail(call, _unknown_tool(call.name, self._offered))
            elif tool.needs_approval:
                await self._hold_if_it_needs_approval(call, tool)

        # While one call waits, none runs: the person may want to stop the whole plan.
        self._stop_if_any_waits()
        await self._run_side_by_side(self._turn.unanswered)
        self._stop_if_any_waits()  # An agent that is used as a tool has met a call that must wait.
        return self._turn.results_in_order

    async def as_they_finish(self) -> AsyncGenerator[ToolResult]:
        """The same, but each result is yielded as soon as it is stored."""
        queue: asyncio.Queue[ToolResult | None] = asyncio.Queue()
        for earlier in self._turn.results_in_order:
            queue.put_nowait(earlier)
        self._on_result = queue.put_nowait
        work = asyncio.create_task(self.finish())
        work.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while result := await queue.get():
                yield result
            work.result()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _hold_if_it_needs_approval(self, call: ToolCall, tool: Tool) -> None:
        if self._context.state_of(call.id) is not None:
            return  # It is waiting already, or has been approved.
        try:
            if await tool.must_wait(call.arguments):
                self._context.mark([call.id], "waiting")
        except ToolError as error:
            self._fail(call, error)  # Nobody is asked about a call that is invalid or denied.

    def _stop_if_any_waits(self) -> None:
        if waiting := waiting_calls(self._context):
            raise ApprovalNeeded(waiting, self._context)

    async def _run_side_by_side(self, calls: list[ToolCall]) -> None:
        # Marked before they run. After a crash, the mark is what keeps them from running twice.
        self._context.mark([call.id for call in calls], "started")
        token = outer_meter.set(self._meter)
        try:
            if len(calls) == 1:
                await self._run(calls[0])  # One call needs no task of its own.
            else:
                await _finish_all([asyncio.create_task(self._run(call)) for call in calls])
        except asyncio.CancelledError:
            for call in self._turn.unanswered:
                self._fail(call, CANCELLED)
            raise
        finally:
            outer_meter.reset(token)

    async def _run(self, call: ToolCall) -> None:
        tool = self._offered[call.name]
        if tool.is_agent:
            await self._run_agent(call, tool)
        elif tool.needs_approval:
            self._store(await tool.call(call.arguments, call.id, approved=True))
        else:
            self._store(await tool.call(call.arguments, call.id))

    async def _run_agent(self, call: ToolCall, tool: Tool) -> None:
        """The call gets no result while something inside the agent waits for approval."""
        conversation = self._context.for_call(call.id)
        token = inner_conversation.set(conversation)
        try:
            result = await tool.call(call.arguments, call.id, approved=True)
        finally:
            inner_conversation.reset(token)
        if not waiting_calls(conversation):
            self._store(result)

    def _fail(self, call: ToolCall, error: ToolError) -> None:
        self._store(error_result(call.id, error))

    def _store(self, result: ToolResult) -> None:
        self._context.add_result(result)
        if self._on_result:
            self._on_result(result)


def settle_interrupted_calls(context: ContextStore, offered: dict[str, Tool]) -> None:
    """A call that started and has no result is never run again. The model is told so."""
    for call in context.open_turn.unanswered if context.open_turn else ():
        # An agent is the exception. It has a stored conversation of its own, and goes on from that.
        is_agent = call.name in offered and offered[call.name].is_agent
        if context.state_of(call.id) == "started" and not is_agent:
            context.add_result(error_result(call.id, INTERRUPTED))


def close_open_turn(context: ContextStore) -> None:
    """Before a new prompt. A call that was waiting never runs, and can no longer be approved."""
    for call in context.open_turn.unanswered if context.open_turn else ():
        if context.state_of(call.id) == "started":
            close_open_turn(context.for_call(call.id))
            context.add_result(error_result(call.id, INTERRUPTED))
        else:
            context.add_result(error_result(call.id, OVERTAKEN))
            context.mark([call.id], "refused")


async def _finish_all(tasks: list[asyncio.Task[None]]) -> None:
    """Wait for every task. If the run is cancelled, cancel them, so that none is left running."""
    try:
        await asyncio.sleep(0)  # They all start here. A quick one also ends, and needs no waiting.
        if running := [task for task in tasks if not task.done()]:
            await asyncio.wait(running)
    except asyncio.CancelledError:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        raise
    for task in tasks:
        task.result()  # Raises if its result could not be stored.


def _unknown_tool(name: str, offered: dict[str, Tool]) -> ToolError:
    names = ", ".join(offered) or "none"
    return ToolError(
        f"There is no tool named {name[:100]!r}. The tools are: {names}.", "validation"
    )
