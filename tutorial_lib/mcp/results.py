"""What a model is told about an MCP call: its result, or what went wrong and whether it ran."""

import base64
import json
from typing import Any

from mcp import ConnectionClosedError, MCPError, SessionNotFoundError, types

from ..core.errors import OutcomeUnknownError, ToolError
from ..core.messages import Image

LONGEST_QUOTE = 500
FOR_THE_USER_ONLY = "[The tool's output is meant for the user only, and is not shown.]"


class ReportedByServerError(ToolError):
    """The server wrote this for the model, and did not say whether a retry can help."""

    def for_model(self) -> str:
        return str(self) if str(self).startswith("Error") else f"Error: {self}"


def result_parts(result: types.CallToolResult) -> list[str | Image]:
    """The content that is meant for the model, then any structured data that adds to it."""
    read_block = _block_text if result.is_error else _text_or_image
    parts = [read_block(block) for block in result.content if _is_for_the_model(block)]
    data = result.structured_content
    if data is not None and not _repeats(data, [_block_text(block) for block in result.content]):
        parts.append(json.dumps(data, ensure_ascii=False))
    if result.content and not parts:
        return [FOR_THE_USER_ONLY]
    return parts


def call_failure(error: Exception) -> ToolError:
    """The error result for an exception that the SDK raised during a call."""
    if isinstance(error, ConnectionClosedError):
        if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
            return ToolError("The MCP server cannot be reached. The tool did not run.", "transient")
        return _outcome_unknown("The MCP server has stopped, or the connection was lost.")
    if isinstance(error, SessionNotFoundError):
        return ToolError("The MCP server has ended this session. The tool did not run.", "internal")
    if isinstance(error, MCPError):
        said = _quote(f"{error.message} {error.data or ''}")
        if error.code in (types.INVALID_PARAMS, types.METHOD_NOT_FOUND):
            refusal = f"The MCP server refused the call, so the tool did not run: {said}"
            return ToolError(refusal, "validation")
        return _outcome_unknown(f"The MCP server reported an error ({said}).")
    # The SDK has no exception of its own for a result that fails the tool's output schema.
    said = _quote(str(error).partition("\n")[0])
    if "structured content" in said or "Invalid schema for tool" in said:
        mismatch = f"The tool ran, but its result does not fit its output schema ({said})."
        return ToolError(mismatch, "internal")
    return _outcome_unknown(f"The MCP server's reply could not be read ({said}).")


def _outcome_unknown(what_happened: str) -> ToolError:
    return OutcomeUnknownError(f"{what_happened} The call may still have taken effect.")


def _is_for_the_model(block: Any) -> bool:
    audience = block.annotations.audience if block.annotations else None
    return not audience or "assistant" in audience


def _text_or_image(block: Any) -> str | Image:
    content = getattr(block, "resource", block)
    media_type = (getattr(content, "mime_type", None) or "").lower()
    encoded = getattr(content, "data", None) or getattr(content, "blob", None)
    if not (encoded and media_type.startswith("image/")):
        return _block_text(block)
    try:
        return Image(base64.b64decode(encoded), media_type)
    except ValueError as error:
        return f"[image not shown: {_quote(str(error))}]"


def _block_text(block: Any) -> str:
    content = getattr(block, "resource", block)  # An embedded resource holds its text inside.
    if hasattr(content, "text"):
        return str(content.text)
    if hasattr(content, "uri"):
        return f"[{block.type} not shown: {content.uri}]"
    return f"[{block.type} not shown]"


def _repeats(data: object, texts: list[str]) -> bool:
    """Whether the text already holds the data, as it should for clients that read only text."""
    values = [_json_or_text(text) for text in texts]
    if data in values:
        return True
    # The Python SDK wraps a plain value as {"result": ...}, and writes a list as several texts.
    if texts and isinstance(data, dict) and data.keys() == {"result"}:
        return data["result"] in (texts, values, *texts, *values)
    return False


def _json_or_text(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return text


def _quote(text: str) -> str:
    return " ".join(text.split())[:LONGEST_QUOTE]
