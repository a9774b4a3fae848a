"""An answer that code can read. The model gives it by calling one more tool."""

from typing import Any

from pydantic import TypeAdapter

from .context import ContextStore
from .errors import RunError, ToolChoiceError, ToolError, TurnLimitError
from .messages import Prompt, Reply, ToolChoice, ToolResult
from .run import Run
from .tool import Tool
from .validation.arguments import parse_arguments
from .validation.signature import SchemaWithoutTitles, SignatureValidator
from .validation.validator import Validator

FINAL_ANSWER = "final_answer"
DESCRIPTION = "Give your final answer. Call this alone, once you have all that you need."
REMINDER = f"Now give that answer by calling {FINAL_ANSWER}."


class AnswerTool[Output](Tool):
    """Its parameters are the answer's fields, so an invalid answer goes back like any bad call."""

    def __init__(self, output: type[Output], context: ContextStore) -> None:
        self._output = output
        self._context = context
        super().__init__(self._accept, name=FINAL_ANSWER, description=DESCRIPTION)

    def _make_validator(self) -> Validator:
        return _AnswerValidator(self._output)

    async def _accept(self, answer: Output) -> str:
        turn = self._context.open_turn
        if turn and len(turn.reply.calls) > 1:
            # It was written before the model had seen the results of the other calls.
            raise ToolError(f"Read the results, then call {FINAL_ANSWER} alone.", "transient")
        return "Your answer was accepted."

    def read(self) -> list[Output]:
        """A list with the valid answer that the conversation ends on, or an empty one."""
        match self._context.messages[-2:]:
            case [Reply(calls=[call]), ToolResult(is_error=False)] if call.name == FINAL_ANSWER:
                written = call.arguments
            case [*_, Reply(calls=[], text=text)] if text.strip():
                written = text  # A model may write the JSON as its reply. That will do too.
            case _:
                return []
        try:
            return [self._validator.validate(parse_arguments(written))["answer"]]
        except ToolError:
            return []


async def ask_for_typed_answer[Output](
    run: Run, tool: AnswerTool[Output], choice: ToolChoice
) -> Output:
    """Run until the conversation ends on a valid answer. The run's turn limit bounds the tries."""
    if not tool.read():
        await run.answer(choice)
    can_force = True
    while not (found := tool.read()):
        # The model answered in prose. Ask again, and force the call where that is allowed.
        if run.turns_taken >= run.max_turns:
            raise TurnLimitError(f"The model gave no valid answer in {run.max_turns} turns.")
        run.context.add(Prompt(REMINDER))
        can_force = can_force and await _try_forcing(run)
        if not can_force:
            await run.answer("auto")
    return found[0]


async def _try_forcing(run: Run) -> bool:
    """Returns False if the provider refused or ignored the forced choice."""
    messages_before = len(run.context.messages)
    try:
        await run.answer({"type": "tool", "name": FINAL_ANSWER})
    except RunError as error:
        was_refused = isinstance(error, ToolChoiceError) or getattr(error, "status", 0) in (
            400,
            422,
        )
        if was_refused and len(run.context.messages) == messages_before:
            return False
        raise
    return True


class _AnswerValidator(Validator):
    """Arguments are always an object. Any other type of answer goes under the key "answer"."""

    def __init__(self, output: type[Any]) -> None:
        def takes_an_answer(answer: Any) -> None: ...

        takes_an_answer.__annotations__ = {"answer": output}
        self._under_one_key = SignatureValidator(takes_an_answer)
        schema = TypeAdapter(output).json_schema(schema_generator=SchemaWithoutTitles)
        self._is_object = "properties" in schema
        super().__init__(schema if self._is_object else self._under_one_key.schema)

    def _check(self, arguments: dict[str, Any]) -> dict[str, Any]:
        if not self._is_object:
            return self._under_one_key.validate(arguments)
        try:
            return self._under_one_key.validate({"answer": arguments})
        except ToolError as error:
            # The model never saw that key, so it must not be in the paths that it is shown.
            problems = [each.removeprefix("answer.") for each in str(error).split("; ")]
            raise ToolError("; ".join(problems), "validation") from None
