"""The small library behind Tool Calling, Hands On."""

from pydantic import Field

from .agent import Agent
from .context import MemoryContextStore
from .course.checks import done_when
from .errors import (
    CutOffError,
    DefinitionError,
    GuardError,
    RunError,
    ToolChoiceError,
    ToolError,
    TurnLimitError,
)
from .mcp import SchemaTool
from .messages import (
    CompletionTransport,
    Message,
    Prompt,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    ToolSpec,
)
from .models.ranking import choose_by_description, deciding_words, rank_tools
from .models.rules import choose_tool
from .models.stand_in import StandInTransport
from .models.stub import ScriptEndedError, StubTransport, make_text_response, make_tool_use_response
from .tool import Tool, to_model_tools

__all__ = [
    "Agent",
    "CompletionTransport",
    "CutOffError",
    "DefinitionError",
    "Field",
    "GuardError",
    "MemoryContextStore",
    "Message",
    "Prompt",
    "Reply",
    "Request",
    "RunError",
    "SchemaTool",
    "ScriptEndedError",
    "StandInTransport",
    "StubTransport",
    "Tool",
    "ToolCall",
    "ToolChoiceError",
    "ToolError",
    "ToolResult",
    "ToolSpec",
    "TurnLimitError",
    "choose_by_description",
    "choose_tool",
    "deciding_words",
    "done_when",
    "make_text_response",
    "make_tool_use_response",
    "rank_tools",
    "to_model_tools",
]
