"""Build a JSON Schema and a validator from a function's signature. pydantic does both."""

import inspect
from contextlib import suppress
from inspect import Parameter
from typing import Any, Literal

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails, to_json

from ..callables import Function
from ..errors import ToolError
from .alternatives import Schema
from .arguments import MAX_PROBLEMS_SHOWN, field_name, invalid
from .parameters import documented_parameters, offered_parameters
from .shape import FORMAT_EXAMPLES
from .validator import Validator

WRONG_SCALAR = {"int_type", "float_type", "bool_type"}
FORMAT_OF_PROBLEM = {
    "date_parsing": "date",
    "date_from_datetime_parsing": "date",
    "datetime_parsing": "date-time",
    "datetime_from_date_parsing": "date-time",
    "time_parsing": "time",
    "time_delta_parsing": "duration",
}


class SignatureValidator(Validator):
    """Checks calls against a handler's annotations, and turns the values into Python objects."""

    def __init__(self, handler: Function) -> None:
        parameters = offered_parameters(handler)
        self.positional_only = [p.name for p in parameters if p.kind == Parameter.POSITIONAL_ONLY]
        try:
            self._adapter = _adapter_for(parameters)
            schema = self._adapter.json_schema(schema_generator=SchemaWithoutTitles)
        except PydanticUserError:
            for parameter in parameters:
                _require_json_form(parameter)
            raise
        # A description given with Field is in the schema already, and wins over the docstring.
        for name, description in documented_parameters(handler).items():
            if name in schema["properties"]:
                schema["properties"][name].setdefault("description", description)
        super().__init__(schema)
        self._unknown_keys = _rule_for_unknown_keys(schema)

    def _check(self, arguments: dict[str, Any]) -> dict[str, Any]:
        text = to_json(arguments)
        try:
            # Strict, because pydantic would otherwise take `true` for the integer 1.
            return self._adapter.validate_json(text, strict=True, extra=self._unknown_keys)
        except ValidationError as error:
            problems = error.errors()
        # Behind a "before" validator, strict mode refuses even a date written as text.
        if not any(problem["type"] in WRONG_SCALAR for problem in problems):
            with suppress(ValidationError):
                return self._adapter.validate_json(text, extra=self._unknown_keys)
        raise self._explain(problems)

    def _explain(self, problems: list[ErrorDetails]) -> ToolError:
        shown = [_describe(problem) for problem in problems[:MAX_PROBLEMS_SHOWN]]
        if any(problem["type"] == "unexpected_keyword_argument" for problem in problems):
            shown.append(f"the parameters are: {', '.join(self.schema['properties']) or 'none'}")
        return invalid(*shown)


def _adapter_for(parameters: list[Parameter]) -> TypeAdapter[dict[str, Any]]:
    """pydantic validates a function by calling it, so it is given one that only collects."""

    def collect(**arguments: Any) -> dict[str, Any]:
        return arguments

    # A model names every argument, so here each parameter is a keyword.
    by_keyword = [
        each if each.kind == Parameter.VAR_KEYWORD else each.replace(kind=Parameter.KEYWORD_ONLY)
        for each in parameters
    ]
    look_alike: Any = collect
    look_alike.__signature__ = inspect.Signature(by_keyword)
    look_alike.__annotations__ = {each.name: each.annotation for each in parameters}
    return TypeAdapter(look_alike)


def _rule_for_unknown_keys(schema: Schema) -> Literal["forbid"] | None:
    """Forbidding applies at every depth, so it cannot be used if some model allows extra keys."""
    models = schema.get("$defs", {}).values()
    return None if any(model.get("additionalProperties") for model in models) else "forbid"


def _describe(problem: ErrorDetails) -> str:
    """One of pydantic's problems, in words for a model, which knows nothing of Python."""
    message = problem["msg"].replace("keyword only ", "").replace("keyword ", "")
    if problem["type"] in FORMAT_OF_PROBLEM:
        message += f", so send {FORMAT_EXAMPLES[FORMAT_OF_PROBLEM[problem['type']]]}"
    return f"{field_name(problem['loc'])}: {message}"


def _require_json_form(parameter: Parameter) -> None:
    try:
        TypeAdapter(parameter.annotation).json_schema()
    except PydanticUserError as error:
        raise ValueError(f"{parameter.name} has no JSON form: {parameter.annotation}") from error


class SchemaWithoutTitles(GenerateJsonSchema):
    """Leaves out titles that only repeat a parameter's name: the model is billed for them."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
