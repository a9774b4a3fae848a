"""Runs a lesson's cells without IPython: in the page, and in the tests that prove a lesson."""

import ast
import inspect
import io
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from ..course.display import FACTS, Bundle, show, sink

MAX_OUTPUTS = 1_000
MAX_CHARACTERS = 200_000
MAX_VERDICTS = 100
TOO_MUCH_OUTPUT = "That is a lot of output, so the rest is not shown."
MISSING_AWAIT = "An async function was called but never ran. Put `await` before the call."
NO_MAGICS = "Lines that start with % or ! are not Python, and the page cannot install packages."

Emit = Callable[[Bundle], None]


class Session:
    """One namespace, in which cells run in turn. A cell may `await` at its top level."""

    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {"__name__": "__main__"}

    async def run(self, source: str, label: str, emit: Emit) -> bool:
        """Run a cell, and return whether it finished. Each output goes to `emit` as it appears.

        An output is a bundle from `show`, or holds one of `stdout`, `stderr`, `error` and `note`.
        """
        send = _OutputLimit(emit).send
        token = sink.set(send)
        try:
            with redirect_stdout(_Stream("stdout", send)), redirect_stderr(_Stream("stderr", send)):
                await self._execute(source, f"<{label}>")
        except BaseException as error:
            emit({"error": _learners_traceback(error), "kind": type(error).__name__})
            if _is_about_a_magic(error):
                emit({"note": NO_MAGICS})
            return False
        else:
            return True
        finally:
            sink.reset(token)
            if self._close_unawaited_coroutines():
                emit({"note": MISSING_AWAIT})

    async def _execute(self, source: str, filename: str) -> None:
        # Tracebacks and `inspect.getsource` read a cell's lines from this cache.
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        tree = ast.parse(source, filename)
        has_last_value = _assign_last_value(tree, "_")
        code = compile(tree, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        # Code that awaits at its top level evaluates to a coroutine. Other code gives None.
        coroutine = eval(code, self.namespace)
        if coroutine is not None:
            await coroutine
        if has_last_value and not inspect.iscoroutine(self.namespace["_"]):
            show(self.namespace["_"])

    def _close_unawaited_coroutines(self) -> bool:
        """Returns whether there were any. Closing them prevents Python's own, vaguer warning."""
        unawaited = [
            value
            for value in self.namespace.values()
            if inspect.iscoroutine(value) and inspect.getcoroutinestate(value) == "CORO_CREATED"
        ]
        for coroutine in unawaited:
            coroutine.close()
        return bool(unawaited)


def _assign_last_value(tree: ast.Module, name: str) -> bool:
    """If a cell ends in an expression, store its value under `name` and return True."""
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return False
    assignment = ast.Assign([ast.Name(name, ast.Store())], last.value)
    tree.body[-1] = ast.fix_missing_locations(ast.copy_location(assignment, last))
    return True


def _is_about_a_magic(error: BaseException) -> bool:
    return isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!"))


class _Stream(io.TextIOBase):
    """Stands in for stdout or stderr, and sends each write as an output."""

    def __init__(self, name: str, send: Emit) -> None:
        self._name = name
        self._send = send

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if text:
            self._send({self._name: text})
        return len(text)


class _OutputLimit:
    """Passes outputs on until a cell has shown more than anyone would read."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._outputs = 0
        self._characters = 0
        self._verdicts = 0
        self._is_full = False

    def send(self, output: Bundle) -> None:
        # Verdicts have an allowance of their own, so that a lot of printing cannot hide one.
        if FACTS in output and self._verdicts < MAX_VERDICTS:
            self._verdicts += 1
            self._emit(output)
            return
        if self._is_full:
            return
        printed = output.get("stdout") or output.get("stderr")
        room = MAX_CHARACTERS - self._characters
        # Each printed line counts as one output.
        self._outputs += printed.count("\n") if printed else 1
        self._characters += sum(len(value) for value in output.values())
        self._is_full = self._outputs > MAX_OUTPUTS or self._characters > MAX_CHARACTERS
        if not self._is_full:
            self._emit(output)
            return
        text = printed or output["text/plain"]
        lines_that_fit = text[:room].splitlines(keepends=True)[:MAX_OUTPUTS]
        self._emit({"stdout": "".join(lines_that_fit)})
        self._emit({"note": TOO_MUCH_OUTPUT})


def _learners_traceback(error: BaseException) -> str:
    """The traceback with only the frames of cells. A learner did not write the others."""
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    to_trim = [report]
    while to_trim:
        each = to_trim.pop()
        each.stack[:] = [frame for frame in each.stack if frame.filename.startswith("<cell")]
        linked = [each.__cause__, each.__context__, *(each.exceptions or ())]
        to_trim += [other for other in linked if other is not None]
    return "".join(report.format())[-MAX_CHARACTERS:]
