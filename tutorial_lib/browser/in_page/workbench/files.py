"""Take in a file that was dropped, picked or pasted, or the sample."""

import base64
import shlex
from pathlib import Path

from ....evaluation.errors import InputError
from ....evaluation.json_tools import parse_tools
from ....evaluation.text_files import decode
from ....evaluation.tool_sources import REQUEST_SUFFIXES
from ....samples import help_desk
from ..calls import Json
from .inputs import Inputs, examples_in

STARTS_OF_PYTHON = ("import ", "from ", "def ", "async def ", "@")
STARTS_OF_A_SERVER = ("http://", "https://", "npx ", "uvx ", "node ", "python", "docker ")


def read_tools_file(project: Json, name: str, content: str, is_an_edit: bool = False) -> Json:
    """The changes to make to the project, and any warnings. `content` is in base64."""
    data = base64.b64decode(content)
    if name.lower().endswith(REQUEST_SUFFIXES):
        raise InputError(f"{name} looks like a file of requests. Add it under Requests.")
    text = decode(data, name)
    if name.lower().endswith(".py") or text.strip().startswith(STARTS_OF_PYTHON):
        module = name if name.lower().endswith(".py") else "my_tools.py"
        raise _needs_the_command("A page does not run your Python module.", module)
    if text.strip().startswith(STARTS_OF_A_SERVER):
        raise _needs_the_command("A page cannot ask an MCP server for its tools.", text.strip())
    warnings: list[str] = []
    tools = parse_tools(data, name, warnings.append)
    changes: Json = {"tools": {"name": name, "text": text}, "descriptions": {}}

    # The sample's requests are of no use with other tools, and would only show as errors.
    # An edit keeps them, because no copy is made of the project that it changes.
    may_drop_requests = not is_an_edit and project["requests"] == _sample_file(help_desk.REQUESTS)
    if may_drop_requests and set(Inputs(project).tool_names) - {tool.name for tool in tools}:
        changes |= {"requests": None, "latest": None, "baseline": None}
    return {"changes": changes, "warnings": warnings}


def read_requests_file(project: Json, name: str, content: str) -> Json:
    """The same for requests. Their labels are checked against the project's tools."""
    text = decode(base64.b64decode(content), name)
    examples_in(text, name, Inputs(project).tool_names)
    return {"changes": {"requests": {"name": name, "text": text}}, "warnings": []}


def sample() -> Json:
    return {
        "tools": _sample_file(help_desk.TOOLS),
        "requests": _sample_file(help_desk.REQUESTS),
    }


def suggested_descriptions(project: Json) -> dict[str, str]:
    is_the_sample = project["tools"] == _sample_file(help_desk.TOOLS)
    return help_desk.SUGGESTED_DESCRIPTIONS if is_the_sample else {}


def _sample_file(path: Path) -> Json:
    return {"name": f"sample-{path.name}", "text": path.read_text("utf-8")}


def _needs_the_command(why: str, source: str) -> InputError:
    command = f"toolcourse tools {shlex.quote(source)} > tools.json"
    return InputError(f"{why} Run this in a terminal, and add the file that it writes:\n{command}")
