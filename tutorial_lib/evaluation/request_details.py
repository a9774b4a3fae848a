"""Read a row's optional columns: expected arguments, forbidden tools, earlier messages, a split."""

import json
import re
from typing import Any

from ..core.errors import ToolError
from ..core.messages import Message, Prompt, Reply, ToolCall, ToolResult
from ..core.validation.arguments import check_limits
from .errors import InputError
from .request_rows import Labels, Row

EARLIER_FORMS = (
    '{"role": "user" or "assistant", "content": "..."}, '
    'or {"tool": "...", "arguments": {...}, "result": "..."}'
)


def details_of(row: Row, right_tools: list[str | None], labels: Labels) -> dict[str, Any]:
    """The keyword arguments of the row's `Example`."""
    arguments = _json_cell(row, "expected_arguments", dict, '{"order_id": "B42"}')
    if arguments and right_tools[0] is None:
        raise InputError("it has expected_arguments, but needs no tool.")
    forbidden = [tool for tool in labels.tools_for(row.cells.get("forbidden_tools")) if tool]
    for tool in forbidden:
        if tool in right_tools:
            raise InputError(f"{tool!r} is both right and forbidden.")
    earlier = _json_cell(row, "earlier_messages", list, '[{"role": "user", "content": "Hi"}]')
    split = row.cells.get("split")
    return {
        "also_right": tuple(right_tools[1:]),
        "arguments": arguments,
        "forbidden": tuple(forbidden),
        "earlier": _messages(earlier or [], labels),
        "split": "" if split is None else re.sub(r"[\s_]+", "-", str(split).strip().lower()),
    }


def _json_cell(row: Row, column: str, kind: type, sample: str) -> Any:
    """A cell that holds JSON: as text in a CSV file, and as it is in a JSON file."""
    value = row.cells.get(column)
    try:
        if isinstance(value, str):
            value = json.loads(value.strip() or "null")
        check_limits(value, ())
    except ValueError, RecursionError, ToolError:
        raise InputError(f"{column} is not usable JSON. Write it like {sample}.") from None
    if value is not None and not isinstance(value, kind):
        raise InputError(f"{column} has the wrong form. Write it like {sample}.")
    return value


def _messages(entries: list[Any], labels: Labels) -> tuple[Message, ...]:
    messages: list[Message] = []
    for number, entry in enumerate(entries, 1):
        match entry:
            case {"role": "user", "content": str(text)} if text.strip():
                messages.append(Prompt(text))
            case {"role": "assistant", "content": str(text)} if text.strip():
                if entry.get("tool_calls"):
                    raise InputError(f"earlier message {number} must be {EARLIER_FORMS}.")
                messages.append(Reply(text))
            case {"tool": str(name), "arguments": dict(arguments), "result": str(result)}:
                call = ToolCall(f"call_{number}", labels.tool_for(name) or name, arguments)
                messages += [Reply(calls=(call,)), ToolResult(call.id, result)]
            case _:
                raise InputError(f"earlier message {number} must be {EARLIER_FORMS}.")
    return tuple(messages)
