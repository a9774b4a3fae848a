import json
import sys

import pytest

from tutorial_lib import Request, to_model_tools
from tutorial_lib.evaluation import Example
from tutorial_lib.evaluation.errors import InputError
from tutorial_lib.evaluation.request_files import read_requests
from tutorial_lib.evaluation.tool_sources import read_tools
from tutorial_lib.models import AnthropicTransport, OpenAIResponsesTransport
from tutorial_lib.samples.shop import Shop, recorded_server_replies

CLEAN = 'request,tool\n"Café, où est B42?",lookup_order\nThanks,none\n'
EXPECTED = [Example("Café, où est B42?", "lookup_order"), Example("Thanks", None)]
TOOLS = Shop().tools()


def read(tmp_path, content):
    path = tmp_path / "requests.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_requests(path, ["lookup_order"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nRequest;Tool\nCafé, où est B42?;Lookup_Order\n;\nThanks;\n",
        "My tests\t\n\n Expected tool \tQUERY\tnote\n"
        "lookup_order\tCafé, où est B42?\tx\n-\tThanks\n",
        '{"request": "Café, où est B42?", "tool": "lookup_order"}\n\n'
        '{"request": "Thanks", "tool": null}',
    ],
)
def test_requests_read_the_same_however_they_were_saved(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            'request,tool\n"two\nlines",none\nx,lookup_ordr\n',
            "line 4: .*Did you mean 'lookup_order'",
        ),
        ("Title\nrequest,tool\nyes, please,none\n", "line 3: it has 3 cells"),
        ("request,tool\nno label\n", "line 2: it has 1 cells"),
        ("request,tool\n,lookup_order\n", "line 2: the request is empty"),
        ('request,tool\n"open,none\nmore,none\n', "line 2: .*quotes"),
        ("request,tool,tool\na,none,none\n", "two columns"),
        ("a,b\n1,2\n", "no header"),
        ("request,tool\n", "holds no requests"),
        ('{"request": "a", "tool": null}\n{"request": "b"\n', "line 2: each line"),
        ('{"request": "a"}\n', "line 1: it needs the keys"),
        (b"PK\x03\x04\x00\x00\x00\x81", "not text"),
    ],
)
def test_a_bad_row_is_named_with_its_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        to_model_tools(TOOLS),
        OpenAIResponsesTransport.to_wire(Request("", [], TOOLS)),
        AnthropicTransport.to_wire(Request("", [], TOOLS))["tools"],
        {"jsonrpc": "2.0", "result": recorded_server_replies()["tools/list"]},
    ],
)
async def test_tools_read_the_same_in_every_json_form(tmp_path, content):
    path = tmp_path / "my tools.json"
    path.write_text(json.dumps(content), "utf-8-sig")
    assert to_model_tools(await read_tools(str(path))) == to_model_tools(TOOLS)


@pytest.mark.parametrize(
    ("code", "suffix"),
    [
        ("from os import getcwd\ndef ping(): raise SystemExit\ndef _hidden(): ...", ""),
        ("from tutorial_lib import Tool\nt = Tool(id, name='ping')\nboth = [t]", ""),
        ("def ping(): ...\ndef other(): ...\nTOOLS = [ping]", ""),
        ("def ping(): ...\ndef other(): ...\nmine = [ping]", ":mine"),
        ("from mcp.server import MCPServer\ns = MCPServer('s')\n@s.tool()\ndef ping(): ...", ""),
    ],
)
async def test_tools_are_found_in_a_module(tmp_path, monkeypatch, code, suffix):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "my tools.py").write_text(code, "utf-8")
    assert [tool.name for tool in await read_tools(f"{tmp_path / 'my tools.py'}{suffix}")] == [
        "ping"
    ]


async def test_tools_are_listed_by_a_servers_command():
    listed = await read_tools(f'"{sys.executable}" -m tutorial_lib.samples.shop_server')
    assert to_model_tools(listed) == to_model_tools(TOOLS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[{", "not valid JSON"),
        ("[]", "has 0 tools"),
        ('[{"name": "a"}, {"description": "b"}]', "tool 2: it has no name"),
        ('[{"name": "a"}, {"name": "a"}]', "2 tools named 'a'"),
        ('[{"name": "a", "parameters": {"properties": []}}]', "JSON Schema"),
    ],
)
async def test_a_bad_tool_file_is_explained(tmp_path, content, cause):
    (tmp_path / "tools.json").write_text(content, "utf-8")
    with pytest.raises(InputError, match=cause):
        await read_tools(str(tmp_path / "tools.json"))
