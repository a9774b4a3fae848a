import typing
from functools import partial, update_wrapper, wraps
from typing import Annotated

import pytest

from tests.core.probes import taking
from tutorial_lib import DefinitionError, Field, Tool

DOCSTRINGS = {
    "google": "Search.\n\nArgs:\n    query (str): A topic,\n        in words.\n    limit: Unseen.",
    "numpy": "Search.\n\nParameters\n----------\nquery : str\n    A topic, in words.\nlimit\n x",
    "sphinx": "Search.\n\n:param query: A topic, in words.\n:param int limit: No\n:param old: No",
    "epydoc": "Search.\n\n@param query: A topic, in words.\n@param limit: Unseen.",
}

if typing.TYPE_CHECKING:
    from sqlite3 import Connection, Row


@pytest.mark.parametrize("style", DOCSTRINGS)
def test_a_docstring_describes_parameters_and_field_wins(style):
    def search(query: str, limit: Annotated[int, Field(description="How many.")]): ...

    search.__doc__ = DOCSTRINGS[style]
    properties = Tool(search).input_schema["properties"]
    described = {name: rules["description"] for name, rules in properties.items()}
    assert described == {"query": "A topic, in words.", "limit": "How many."}


@pytest.mark.parametrize("text", ["Go.\n\nArgs:\n    none", "Go.\n\n: :", "Go.\n\n::\n@x", ":a"])
def test_a_docstring_in_no_style_is_only_a_description(text):
    def go(query: str): ...

    go.__doc__ = text
    assert Tool(go).input_schema["properties"] == {"query": {"type": "string"}}


def logged(function):
    @wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


def orders(user: str, status: str, token: str, **rest):
    """List orders."""
    return user


@pytest.mark.parametrize(
    "handler",
    [
        logged(partial(orders, user="u", token="sk-secret")),
        logged(logged(partial(orders, "u", token="sk-secret"))),
        partial(logged(partial(orders, token="sk-secret")), user="u"),
        update_wrapper(partial(orders, "u", token="sk-secret"), orders),
    ],
)
async def test_what_partial_binds_is_hidden_under_any_wrapping(handler):
    tool = Tool(handler)
    assert (tool.name, tool.description) == ("orders", "List orders.")
    assert list(tool.input_schema["properties"]) == ["status"]
    assert (await tool.call({"status": "open"})).content == "u"
    assert "validation" in (await tool.call({"status": "open", "user": "admin"})).content


async def test_a_typed_dict_works():
    class Address(typing.TypedDict):
        street: str

    assert not (await taking(Address)[0].call({"value": {"street": "High"}})).is_error


async def test_a_class_known_only_to_type_checkers_matters_only_if_the_model_must_send_it():
    def orders(database: Connection, status: str) -> Row:
        """List orders."""
        return status

    assert (await Tool(partial(orders, None)).call({"status": "open"})).content == "open"
    with pytest.raises(DefinitionError, match="Connection"):
        Tool(orders)
