import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from enum import Enum, IntEnum
from functools import partial
from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from tests.core.probes import Address, taking
from tutorial_lib import DefinitionError, Field, Tool, to_model_tools


class Booking(BaseModel):
    day: date

    @model_validator(mode="before")
    @classmethod
    def unchanged(cls, data):
        return data


class Open(BaseModel):
    model_config = ConfigDict(extra="allow")


@dataclass
class Point:
    x: int


class Level(IntEnum):
    LOW = 1


class Speed(Enum):
    FAST = "fast"


async def test_any_parameter_name_stays_in_the_schema_and_reaches_the_handler():
    def book(title: str, /, type: str, model_config: str, _x: str, self: str, function: str):
        """Book it."""
        return [title, type, model_config, _x, self, function]

    names = ["title", "type", "model_config", "_x", "self", "function"]
    tool = Tool(handler=book)
    assert (tool.name, tool.description) == ("book", "Book it.")
    assert sorted(tool.input_schema["properties"]) == sorted(names)
    assert tool.input_schema["required"] == names
    assert json.loads((await tool.call({name: name for name in names})).content) == names


@pytest.mark.parametrize(
    ("annotation", "sent", "received"),
    [
        (Address, {"street": "High"}, Address(street="High")),
        (Address, '{"street": "High", "floor": "2"}', Address(street="High", floor=2)),
        ("list[Address]", [{"street": "High"}], [Address(street="High")]),
        (Booking, {"day": "2027-01-02"}, Booking(day=date(2027, 1, 2))),
        (Annotated[date, BeforeValidator(str.strip)], " 2027-01-02", date(2027, 1, 2)),
        (Open, {"anything": 1}, Open(anything=1)),
        (Point, {"x": 1}, Point(1)),
        (Speed, "fast", Speed.FAST),
        (date, "2027-01-02", date(2027, 1, 2)),
        (bool, "false", False),
        (bool, "False", False),
        (int, "3", 3),
        (int, 3.0, 3),
        (float, 3, 3.0),
        (int | None, "3", 3),
        (Literal[1, 2], "2", 2),
        (list[int], "[1, 2]", [1, 2]),
        (list[int] | int, '["1"]', [1]),
        (tuple[int, int], [1, 2], (1, 2)),
        (dict[int, str], {"1": "2"}, {1: "2"}),
        (str, "[1, 2]", "[1, 2]"),
        (str | list[int], "[1, 2]", "[1, 2]"),
    ],
)
async def test_values_are_decoded_by_the_declared_type(annotation, sent, received):
    tool, seen = taking(annotation)
    result = await tool.call({"value": sent})
    assert seen == [received], result
    assert type(seen[0]) is type(received)


@pytest.mark.parametrize(
    ("annotation", "arguments", "named"),
    [
        (int, {"value": True}, "value"),
        (int, {"value": "true"}, "value"),
        (int, {"value": 1.5}, "value"),
        (Literal[1, 2], {"value": True}, "value"),
        (Level, {"value": True}, "value"),
        (str, {"value": 3.0}, "value"),
        (list[int], {"value": [1, True]}, "value.1"),
        (Address, {"value": {"street": "High", "floor": True}}, "value.floor"),
        (Address, {"value": {"street": "High", "flor": 1}}, "value.flor"),
        (Address, {"value": {"street": "High", "weight": "nan"}}, "value.weight"),
        (float, '{"value": NaN}', "value"),
        (float, '{"value": 1e999}', "value"),
        (float, {"value": "NaN"}, "value"),
        (int, {"value": 1, "limt": 3}, "limt"),
        (int, {}, "value"),
        (int, '{"id":', "not valid JSON"),
        (int, "[1]", "JSON object"),
        (int, "null", "JSON object"),
        (str, {"value": "x" * 1_000_001}, "longer than"),
        (list, '{"value": ' + "[" * 40 + "]" * 40 + "}", "deeper than"),
        (list, {"value": "[" * 40 + "]" * 40}, "deeper than"),
        (list, '{"value": ' + "[" * 100_000, "recursion limit"),
        (str, '{"value": "\\ud800"}', "not valid JSON"),
        (float, {"value": float("nan")}, "finite"),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_bad_call_is_an_error_result_that_names_the_cause(annotation, arguments, named):
    tool, seen = taking(annotation)
    result = await tool.call(arguments)
    assert result.is_error
    assert "validation" in result.content
    assert named in result.content
    assert seen == []


def out_of_bounds(limit: Annotated[int, Field(le=10)] = 11): ...
def out_of_bounds_in_field(limit: int = Field(11, le=10)): ...
def two_defaults(limit: Annotated[int, Field(default=5)] = 6): ...
def no_json_form(then: Callable): ...
def unknown_class(lock: asyncio.Lock): ...


@pytest.mark.parametrize(
    ("handler", "options", "cause"),
    [
        (out_of_bounds, {}, "default of limit"),
        (out_of_bounds_in_field, {}, "default of limit"),
        (two_defaults, {}, "two defaults"),
        (no_json_form, {}, "then has no JSON form"),
        (unknown_class, {}, "lock has no JSON form"),
        (time.time, {"description": " "}, "no description"),
        (time.time, {"name": "cart.add"}, "names that match"),
        (time.time, {"timeout": 0}, "timeout"),
        (time.time, {"guards": ["deny"]}, "callable"),
    ],
)
def test_a_bad_definition_raises_with_the_tool_and_the_cause(handler, options, cause):
    with pytest.raises(DefinitionError, match=cause) as caught:
        Tool(handler, **{"description": "Test."} | options)
    assert options.get("name", handler.__name__) in str(caught.value)


async def test_defaults_of_every_kind_are_filled_in():
    def search(
        a: Annotated[int, Field(default=5)],
        b: int = Field(2, ge=1),
        c: int = None,  # noqa: RUF013
        d=(1,),
        *args,
        **rest: int,
    ) -> "NotImported":  # noqa: F821, UP037
        """Search."""
        return [a, b, c, d, rest]

    assert (await Tool(search).call({"e": 1})).content == '[5, 2, null, [1], {"e": 1}]'


async def test_what_partial_binds_is_out_of_the_models_reach():
    def orders(status: str, user: str, **rest):
        """List orders."""
        return user

    tool = Tool(partial(orders, user="u1"))
    assert (tool.name, list(tool.input_schema["properties"])) == ("orders", ["status"])
    assert (await tool.call({"status": "open"})).content == "u1"
    assert (await tool.call({"status": "open", "user": "u2"})).is_error


def test_each_schema_is_a_fresh_copy_with_its_definitions():
    tool, _ = taking(Address)
    to_model_tools([tool])[0]["function"]["parameters"]["$defs"].clear()
    assert "Address" in tool.input_schema["$defs"]


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@given(json_values | st.integers(-3, 14) | st.integers(-3, 14).map(str))
def test_only_values_within_the_schema_reach_a_handler(value):
    tool, seen = taking(Annotated[int, Field(ge=1, le=10)])
    result = asyncio.run(tool.call({"value": value}))
    assert result.is_error == (not seen)
    assert all(type(each) is int and 1 <= each <= 10 for each in seen)
    assert "internal" not in result.content


@given(st.lists(st.integers()), st.booleans(), st.booleans())
def test_a_valid_value_arrives_whole_however_it_is_encoded(numbers, inner_text, outer_text):
    tool, seen = taking(list[int])
    arguments = {"value": json.dumps(numbers) if inner_text else numbers}
    asyncio.run(tool.call(json.dumps(arguments) if outer_text else arguments))
    assert seen == [numbers]
