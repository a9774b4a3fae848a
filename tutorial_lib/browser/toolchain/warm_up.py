"""Shows the browser's optimising compiler how varied Python is, before it guesses otherwise.

Chromium optimises the interpreter's main loop for the few types that it has seen so far. Each time
that another type turns up, it starts again, which takes a third of a second on a slow machine.
Without this module it starts six times in one lesson, and with it twice. Nothing else changes.
"""

import operator
import sys
from collections.abc import Callable, Container
from itertools import repeat

ENOUGH_TO_BE_NOTICED = 48_000
"""The compiler looks afresh at one of the interpreter's functions only after many calls."""


class Sample:
    def __getattr__(self, name: str) -> None: ...

    def __contains__(self, item: object) -> bool:
        return False

    def method(self) -> None: ...


def warm_up() -> None:
    sample = Sample()
    containers: list[Container[str]] = ["", [], (), {}, set(), {}.keys(), vars(Sample), sample]
    for container in containers:
        operator.contains(container, "")
    _do_often(operator.contains, (), "")

    for owner in (sample, Sample, sys, "", sample.method, super(Sample, sample), list[int]):
        getattr(owner, "__doc__")  # noqa: B009
    _do_often(getattr, sample, "__doc__")

    functions: list[Callable[[], object]] = [list, dict, tuple, set, frozenset]
    for function in (*functions, sample.method, "".lower, "".split, lambda: None):
        operator.call(function)
    _do_often(operator.call, tuple)

    for whole in range(1, 20):
        _ = whole & 1, whole | 1, whole ^ 1, 0.5 + whole, 0.5 - whole, 0.5 * whole, 0.5 / whole


def _do_often(function: Callable[..., object], *arguments: object) -> None:
    """With `map`, the calls cost a fraction of what they would in a `for` loop."""
    list(map(function, *(repeat(each, ENOUGH_TO_BE_NOTICED) for each in arguments), strict=True))
