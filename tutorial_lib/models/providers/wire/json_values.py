"""Make values safe to send. One bad value in a history would fail every later request."""

import json
import math
from collections.abc import Mapping
from typing import Any

from ....core.messages import Image, ToolCall
from ....core.results import sendable

Json = dict[str, Any]
MAX_DEPTH = 100


def sendable_json(value: Any, depth: int = 0) -> Any:
    """A copy that encodes as strict JSON. NaN, infinity and very deep values become null."""
    if depth > MAX_DEPTH or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, str):
        return sendable(value)
    if isinstance(value, Mapping):
        return {sendable_json(key): sendable_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [sendable_json(item, depth + 1) for item in value]
    return value


def arguments_object(call: ToolCall) -> Json:
    """A call's arguments as an object. Broken ones become `{}`; the call's result explains them."""
    arguments = _parsed(call.arguments)
    return dict(sendable_json(arguments)) if isinstance(arguments, Mapping) else {}


def arguments_text(call: ToolCall) -> str:
    """A call's arguments as JSON text. Some servers reject broken JSON, even in the history."""
    arguments = arguments_object(call)
    if isinstance(call.arguments, str) and _parsed(call.arguments) == arguments:
        return call.arguments
    return json.dumps(arguments, ensure_ascii=False)


def holds_an_object(text: str) -> bool:
    """Whether this text is a whole JSON object, and not only the start of one."""
    return text.rstrip().endswith("}") and isinstance(_parsed(text), dict)


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{image.base64}"


def _parsed(arguments: object) -> object:
    if not isinstance(arguments, str):
        return arguments
    try:
        return json.loads(arguments)
    except ValueError, RecursionError:
        return None
