"""An agent, and the ways to start or resume its loop. The loop itself is in run.py."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Annotated, Any, overload

from pydantic import Field

from .approval import Decision, store_decisions
from .calls import close_open_turn, inner_conversation, settle_interrupted_calls
from .claim import Claim
from .context import ContextStore, MemoryContextStore
from .errors import (
    ApprovalNeeded,
    BudgetError,
    DefinitionError,
    GuardError,
    RunError,
    ToolError,
)
from .messages import CompletionTransport, Event, Prompt, ToolChoice
from .run import Run
from .tool import NOT_APPROVED, Tool, tools_by_name
from .tool_choice import normalise_choice
from .typed_answer import FINAL_ANSWER, AnswerTool, ask_for_typed_answer

Task = Annotated[str, Field(description="The whole task, with every fact that it needs.")]
Decisions = Mapping[str, Decision]


class Agent:
    """A model, its instructions and the tools that it may call.

    Args:
        transport: The model.
        system: Instructions, sent with every request.
        tools: What the model is offered. To offer another agent, use its `as_tool`.
        max_turns: How many times one run may ask the model.
        token_budget: How many tokens one run may use, with the agents that it uses as tools.
    """

    def __init__(
        self,
        *,
        transport: CompletionTransport,
        system: str = "",
        tools: Sequence[Tool] = (),
        max_turns: int = 20,
        token_budget: int | None = None,
    ) -> None:
        if max_turns < 1:
            raise DefinitionError(f"max_turns must be at least 1, not {max_turns}.")
        if token_budget is not None and not token_budget >= 1:
            raise DefinitionError(f"token_budget must be at least 1, not {token_budget}.")
        self.transport = transport
        self.system = system
        self.tools = tools if isinstance(tools, Sequence) else list(tools)
        self.max_turns = max_turns
        self.token_budget = token_budget
        tools_by_name(self.tools)  # A bad list fails here, not in the first run.

    @overload
    async def run(
        self, prompt: str, context: ContextStore | None = None, tool_choice: ToolChoice = "auto"
    ) -> str: ...

    @overload
    async def run[Output](
        self,
        prompt: str,
        context: ContextStore | None = None,
        tool_choice: ToolChoice = "auto",
        *,
        output: type[Output],
    ) -> Output: ...

    async def run(
        self,
        prompt: str,
        context: ContextStore | None = None,
        tool_choice: ToolChoice = "auto",
        *,
        output: type[Any] | None = None,
    ) -> Any:
        """Run until the model answers, and return that answer.

        Args:
            output: A type, such as a pydantic model. The answer is then a valid instance of it.
        """
        run = self._new_run(context, output)
        choice = normalise_choice(tool_choice, run.offered)
        async with Claim(run.context):
            _add_prompt(run.context, prompt)
            return await _answer(run, choice)

    async def run_stream(
        self,
        prompt: str,
        context: ContextStore | None = None,
        tool_choice: ToolChoice = "auto",
        *,
        deltas: bool = False,
    ) -> AsyncGenerator[Event]:
        """The same run, as events. Each turn yields its `Reply`, its calls, then their results.

        Nothing runs while the stream waits for you, so it is safe to stop reading at any event.

        Args:
            deltas: Also yield each `TextDelta` and `ArgumentsDelta` as it arrives, and each
                result as it finishes. Work then does go on between events, so close the stream.
        """
        run = self._new_run(context)
        choice = normalise_choice(tool_choice, run.offered)
        async with Claim(run.context) as claim:
            _add_prompt(run.context, prompt)
            async with aclosing(run.events(choice, deltas)) as events:
                async for event in events:
                    with claim.kept() if deltas else claim.released():
                        yield event

    @overload
    async def resume(self, context: ContextStore, decisions: Decisions | None = None) -> str: ...

    @overload
    async def resume[Output](
        self, context: ContextStore, decisions: Decisions | None = None, *, output: type[Output]
    ) -> Output: ...

    async def resume(
        self,
        context: ContextStore,
        decisions: Decisions | None = None,
        *,
        output: type[Any] | None = None,
    ) -> Any:
        """Go on with a run that stopped, in this process or another, and return its answer.

        Args:
            decisions: For each waiting call's id: `True`, `False` or a reason to refuse.
            output: As for `run`.
        """
        run = self._new_run(context, output)
        async with Claim(context):
            _prepare_to_resume(run, decisions)
            return await _answer(run, "auto")

    async def resume_stream(
        self, context: ContextStore, decisions: Decisions | None = None, *, deltas: bool = False
    ) -> AsyncGenerator[Event]:
        """`resume`, as the events of `run_stream`."""
        run = self._new_run(context)
        async with Claim(context) as claim:
            _prepare_to_resume(run, decisions)
            async with aclosing(run.events("auto", deltas)) as events:
                async for event in events:
                    with claim.kept() if deltas else claim.released():
                        yield event

    def as_tool(self, name: str, description: str) -> Tool:
        """This agent as another agent's tool. Each call starts a fresh conversation."""

        async def delegate(task: Task) -> str:
            context = inner_conversation.get() or MemoryContextStore()
            inner_conversation.set(None)  # It is this agent's alone.
            try:
                return await (self.resume(context) if context.messages else self.run(task, context))
            except ApprovalNeeded:
                # An outer agent finds the waiting call in `context`, and does not use this result.
                raise GuardError(NOT_APPROVED) from None
            except BudgetError as error:
                raise ToolError(str(error)) from None

        # A whole run can take minutes. Its turns and its own tools have their limits already.
        tool = Tool(delegate, name=name, description=description, timeout=None)
        tool.is_agent = True
        return tool

    def _new_run(self, context: ContextStore | None, output: type[Any] | None = None) -> Run:
        if context is None:
            context = MemoryContextStore()
        tools = tuple(self.tools) if output is None else (*self.tools, AnswerTool(output, context))
        run = Run(self.transport, self.system, tools, context, self.max_turns, self.token_budget)
        if output is not None:
            run.final_tool = FINAL_ANSWER
        return run


def _add_prompt(context: ContextStore, prompt: str) -> None:
    close_open_turn(context)
    context.add(Prompt(prompt))


def _prepare_to_resume(run: Run, decisions: Decisions | None) -> None:
    store_decisions(run.context, decisions or {})
    if not run.context.messages:
        raise RunError("This conversation is empty, so there is nothing to resume.")
    settle_interrupted_calls(run.context, run.offered)


async def _answer(run: Run, choice: ToolChoice) -> Any:
    answer_tool = run.offered[FINAL_ANSWER] if run.final_tool else None
    if isinstance(answer_tool, AnswerTool):
        return await ask_for_typed_answer(run, answer_tool, choice)
    return await run.answer(choice)
