"""Read the parameters that a model may set from a function's signature and docstring."""

import inspect
from inspect import Parameter
from types import SimpleNamespace
from typing import Annotated, Any, get_type_hints

import docstring_parser
from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined

from ..callables import Function, bound_names, layers, signature_of, unwrap_partial


def offered_parameters(handler: Function) -> list[Parameter]:
    """The handler's parameters, without those that the model must not or cannot set."""
    bound = bound_names(handler)
    offered = []
    for parameter in signature_of(handler).parameters.values():
        # What partial() has bound, such as the current user, is not the model's to change.
        if parameter.name in bound or parameter.kind == Parameter.VAR_POSITIONAL:
            continue
        # Through **kwargs, the model could set a bound parameter after all.
        if parameter.kind == Parameter.VAR_KEYWORD and bound:
            continue
        parameter = parameter.replace(annotation=_resolve_annotation(parameter, handler))
        _check_default(parameter)
        offered.append(parameter)
    return offered


def documented_parameters(handler: Function) -> dict[str, str]:
    """What the docstring says of each parameter, in Google, NumPy, Sphinx or Epydoc style."""
    try:
        docstring = docstring_parser.parse(unwrap_partial(handler).__doc__ or "")
    except docstring_parser.ParseError, IndexError:
        return {}  # It is prose that only looks like one of those styles.
    return {
        name.strip(): " ".join(parameter.description.split())
        for parameter in docstring.params
        if parameter.description
        for name in parameter.arg_name.split(",")
    }


def _resolve_annotation(parameter: Parameter, handler: Function) -> Any:
    """The annotation as a type, even if it is written as a string."""
    if parameter.annotation is Parameter.empty:
        return Any
    function = layers(handler)[-1]
    module = inspect.getmodule(function)
    scope = getattr(function, "__globals__", vars(module) if module else {})
    # One at a time, so that a name which cannot be resolved elsewhere in the signature is harmless.
    holder: Any = SimpleNamespace(__annotations__={parameter.name: parameter.annotation})
    return get_type_hints(holder, scope, include_extras=True)[parameter.name]


def _check_default(parameter: Parameter) -> None:
    """pydantic would accept two different defaults, and a default outside its own bounds."""
    field = FieldInfo.from_annotation(parameter.annotation)
    if parameter.default is not Parameter.empty:
        in_annotation = field.default
        field = FieldInfo.from_annotated_attribute(parameter.annotation, parameter.default)
        if in_annotation is not PydanticUndefined and in_annotation != field.default:
            both = f"{in_annotation!r} and {field.default!r}"
            raise ValueError(f"{parameter.name} has two defaults, {both}")
    if field.default is PydanticUndefined or field.default is None:
        return
    # Annotated needs at least one item after the type, and there may be no bounds.
    bounded_type: Any = Annotated[(field.annotation, None, *field.metadata)]
    try:
        TypeAdapter(bounded_type).validate_python(field.default)
    except ValidationError as error:
        reason = error.errors()[0]["msg"]
        raise ValueError(
            f"the default of {parameter.name}, {field.default!r}, fails: {reason}"
        ) from None
