"""Look through `functools.partial` and decorators, to the function underneath."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from functools import partial
from typing import Any

Function = Callable[..., Any]


def layers(function: Function) -> list[Any]:
    """The callable, then what it wraps, and so on down to the innermost function."""
    if isinstance(function, partial):
        return [function, *layers(function.func)]
    if hasattr(function, "__wrapped__"):
        return [function, *layers(function.__wrapped__)]
    return [function]


def unwrap_partial(function: Function) -> Any:
    """The callable that holds the name and the docstring. A partial has none of its own."""
    for layer in reversed(layers(function)):
        if isinstance(layer, partial):
            return layer.func
    return function


def signature_of(function: Function) -> inspect.Signature:
    """An annotation may name a class that is imported only for type checkers. That is no error."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)


def bound_names(function: Function) -> set[str]:
    """The parameters that a partial has given a value, at any depth of wrapping."""
    names: set[str] = set()
    for layer in layers(function):
        if isinstance(layer, partial):
            names.update(layer.keywords)
            names.update(signature_of(layer.func).bind_partial(*layer.args).arguments)
    return names


def code_of(function: Function) -> Any:
    """The function that runs in the end. For an object that can be called, its `__call__`."""
    innermost = layers(function)[-1]
    return innermost if inspect.isroutine(innermost) else type(innermost).__call__


def is_async(function: Function) -> bool:
    """Whether calling it starts no work until the result is awaited or iterated."""
    if isinstance(function, partial):
        return is_async(function.func)
    outermost = function if inspect.isroutine(function) else type(function).__call__
    return inspect.iscoroutinefunction(outermost) or inspect.isasyncgenfunction(outermost)


def identity(function: Function) -> tuple[int, int]:
    """The same for every wrapping of one function, or of one method of one object."""
    owners = [layer.__self__ for layer in layers(function) if inspect.ismethod(layer)]
    innermost = layers(function)[-1]
    return id(owners[0] if owners else None), id(getattr(innermost, "__func__", innermost))
