"""The text that the model reads, and the text that it writes.

A model only continues text. Its chat template says how tools and messages are written out, and it
was trained to answer in the same form. This follows the template that IBM publishes with the model
(Apache-2.0), whose wording is quoted below. A test compares the two.
"""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from ...core.messages import Message, OfferedTool, Prompt, Reply, Request, ToolCall, ToolResult
from ...core.results import sendable
from ...core.tool import to_model_tools
from ..providers.wire.history import without_images

DEFAULT_SYSTEM = (
    "You are a helpful assistant. Please ensure responses are professional, accurate, and safe."
)
BEFORE_TOOLS = (
    "You are a helpful assistant with access to the following tools. You may call one or more "
    "tools to assist with the user query.\n\n"
    "You are provided with function signatures within <tools></tools> XML tags:\n<tools>"
)
AFTER_TOOLS = (
    "</tools>\n\n"
    "For each tool call, return a json object with function name and arguments within "
    "<tool_call></tool_call> XML tags:\n"
    '<tool_call>\n{"name": <function-name>, "arguments": <args-json-object>}\n</tool_call>. '
    "If a tool does not exist in the provided list of tools, notify the user that you do not "
    "have the ability to fulfill the request."
)
CALL_START, CALL_END = "<tool_call>", "</tool_call>"

# The model has one token for each of these, which marks where a message or a call begins or ends.
MARKER = re.compile(
    r"<(?=\|\w+\|>|/?(tools|tool_call|tool_response|documents|schema|think\w*)>)", re.ASCII
)
NAME_OF_A_BROKEN_CALL = re.compile(r'"name"\s*:\s*"([^"]*)"(?:\s*,\s*"arguments"\s*:)?')


def render_prompt(request: Request) -> str:
    """All that the model is given: the system prompt, the tools and the conversation."""
    turns = [_turn("system", _system_text(request.system, request.tools))]
    for is_result, messages in groupby(request.messages, lambda m: isinstance(m, ToolResult)):
        texts = [(message.role, _message_text(message)) for message in messages]
        if is_result:
            # The results of one reply go back together, as the user's turn.
            turns.append(_turn("user", "".join(text for _, text in texts)))
        else:
            turns += [_turn(role, text) for role, text in texts]
    return sendable("".join(turns)) + "<|start_of_role|>assistant<|end_of_role|>"


def call_opening(name: str) -> str:
    """How a call to this tool begins, up to its arguments."""
    return f'{CALL_START}\n{{"name": "{_defused(name)}", "arguments":'


def parse_reply(text: str, first_number: int = 1) -> Reply:
    """Split what the model wrote into words and calls. It writes no ids, so calls are numbered."""
    words, *blocks = text.split(CALL_START)
    calls = []
    for number, block in enumerate(blocks, first_number):
        written, _, words_after = block.partition(CALL_END)
        calls.append(ToolCall(f"call_{number}", *_name_and_arguments(written)))
        words += words_after
    return Reply(words.strip(), tuple(calls))


def _turn(role: str, text: str) -> str:
    return f"<|start_of_role|>{role}<|end_of_role|>{text}<|end_of_text|>\n"


def _system_text(system: str, tools: Sequence[OfferedTool]) -> str:
    parts = [_defused(system)] if system else []
    if tools:
        lines = [_as_json(tool) for tool in to_model_tools(tools)]
        parts.append("\n".join([BEFORE_TOOLS, *lines, AFTER_TOOLS]))
    return "\n\n".join(parts) or DEFAULT_SYSTEM


def _message_text(message: Message) -> str:
    if isinstance(message, Prompt):
        return _defused(message.text)
    if isinstance(message, ToolResult):
        return f"\n<tool_response>\n{_defused(without_images(message).content)}\n</tool_response>"
    words = [_defused(message.text)] if message.text else []
    return "\n".join([*words, *_calls_as_text(message.calls)])


def _calls_as_text(calls: Iterable[ToolCall]) -> Iterable[str]:
    for call in calls:
        given = call.arguments
        arguments = _defused(given.strip() or "{}") if isinstance(given, str) else _as_json(given)
        yield f"{call_opening(call.name)} {arguments}}}\n{CALL_END}"


def _as_json(value: object) -> str:
    return _defused(json.dumps(value, ensure_ascii=False, default=dict))


def _defused(text: str) -> str:
    """Put a space in any marker, so that a tool's result cannot end its turn and start another."""
    return MARKER.sub("< ", text)


def _as_object(text: str) -> dict[str, object] | None:
    try:
        value = json.loads(text)
    except ValueError, RecursionError:
        return None
    return value if isinstance(value, dict) else None


def _name_and_arguments(written: str) -> tuple[str, dict[str, object] | str]:
    """A call that is not valid JSON is still a call. Its result then tells the model so."""
    match _as_object(written):
        case {"name": str(name), "arguments": dict(arguments)}:
            return name, arguments
        case {"name": str(name), "arguments": str(text)}:
            # This model often writes the arguments as a string that holds JSON.
            decoded = _as_object(text)
            return name, text if decoded is None else decoded
        case {"name": str(name), **others} if not others:
            return name, {}
    named = NAME_OF_A_BROKEN_CALL.search(written)
    if not named:
        return "", written.strip()
    return named[1], written[named.end() :].strip().removesuffix("}")
