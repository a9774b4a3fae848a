"""Strict tools are sent in the form that each provider requires."""

import copy
from datetime import date
from typing import Annotated, Any, Literal

import jsonschema
import pytest
from pydantic import BaseModel, Field

from tests.models.providers.apis import each_api
from tutorial_lib import Agent, DefinitionError, Prompt, Request, Tool
from tutorial_lib.mcp.schema_tool import SchemaTool
from tutorial_lib.models import AnthropicTransport, OpenAIChatTransport, OpenAIResponsesTransport


class Post(BaseModel):
    kind: Literal["post"]
    street: str = Field(min_length=2)
    floor: int = 0


class Collect(BaseModel):
    kind: Literal["collect"]


class Folder(BaseModel):
    children: list[Folder] = []


def send(
    how: Annotated[Post | Collect, Field(discriminator="kind")],
    back_to: Annotated[Post, Field(description="The sender.")],
    boxes: Annotated[int, Field(ge=1, le=10, description="How many.")] = 2,
    speed: Literal["slow", "fast"] = "slow",
    on: date | None = None,
    labels: set[str] = frozenset(),
):
    """Send a parcel."""
    return f"{boxes} boxes, {speed}, to floor {how.floor}"


POST = {"kind": "post", "street": "High St", "floor": None}
NULLS = {"how": POST, "back_to": POST, "boxes": None, "speed": None, "on": None, "labels": None}


def sent(transport, tool):
    return transport.to_wire(Request("", [Prompt("Go")], [tool]))["tools"][0]


def strict_tool_taking(kind):
    def save(value: kind):
        """Save it."""

    return Tool(save, strict=True)


@each_api
async def test_a_strict_tool_is_accepted_and_null_means_the_default(api, provider, agent, context):
    tool = Tool(send, strict=True)
    schema = copy.deepcopy(tool.input_schema)
    calls = [("a", "send", NULLS), ("b", "send", NULLS | {"boxes": 11})]
    provider.replies += [api.reply(calls=calls), api.reply("Sent.")]
    await Agent(transport=agent.transport, tools=[tool, *agent.tools]).run("Go", context)
    assert str(provider.bodies[0]).count("'strict': True") == 1
    assert context.messages[2].content == "2 boxes, slow, to floor 0"
    assert context.messages[3].is_error
    assert tool.input_schema == schema


def test_for_openai_every_key_is_required_and_only_optional_ones_take_null():
    schema = sent(OpenAIResponsesTransport, Tool(send, strict=True))["parameters"]
    fits = jsonschema.Draft202012Validator(schema).is_valid
    assert fits(NULLS)
    assert not fits(NULLS | {"how": None})
    assert not fits(NULLS | {"boxes": 11})
    assert not fits({"how": POST, "back_to": POST})
    assert '"default": 2' in schema["properties"]["boxes"]["description"]


def test_for_anthropic_a_key_stays_optional_and_its_bounds_are_described():
    schema = sent(AnthropicTransport, Tool(send, strict=True))["input_schema"]
    assert schema["required"] == ["how", "back_to"]
    assert schema["properties"]["boxes"]["type"] == "integer"
    assert '"maximum": 10' in schema["properties"]["boxes"]["description"]


@pytest.mark.parametrize("transport", [OpenAIChatTransport, AnthropicTransport])
@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (dict[str, int], "'value' can have any keys"),
        (list[dict], r"'value\[\]' can have any keys"),
        (Any, "'value' can be of any type"),
        (tuple[int, str], "'value' is a tuple"),
    ],
)
def test_a_shape_that_strict_mode_lacks_names_the_tool_and_the_cause(transport, kind, cause):
    with pytest.raises(DefinitionError, match=f"'save' cannot be strict.*{cause}"):
        sent(transport, strict_tool_taking(kind))


def test_only_openai_takes_a_type_that_contains_itself():
    tool = strict_tool_taking(Folder)
    schema = sent(OpenAIResponsesTransport, tool)["parameters"]
    jsonschema.validate({"value": {"children": [{"children": None}]}}, schema)
    with pytest.raises(DefinitionError, match="contains itself"):
        sent(AnthropicTransport, tool)


async def test_a_tool_with_a_ready_schema_also_reads_null_as_left_out():
    schema = {"type": "object", "properties": {"limit": {"type": "integer"}}}
    tool = SchemaTool(
        lambda **given: given, name="f", description="List.", input_schema=schema, strict=True
    )
    jsonschema.validate({"limit": None}, sent(OpenAIResponsesTransport, tool)["parameters"])
    assert (await tool.call({"limit": None})).content == "{}"
